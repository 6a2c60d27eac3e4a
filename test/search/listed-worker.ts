// A worker thread for the systems of listed-system.ts.
import { parentPort, receiveMessageOnPort } from "node:worker_threads";
import { serve } from "../../src/search/threads/serve.js";
import { ListedNextState } from "./listed-system.js";

const receive = () => receiveMessageOnPort(parentPort)?.message;
parentPort.once("message", (first) => serve(first, receive, ([data, layout]) => new ListedNextState(data, layout)));
