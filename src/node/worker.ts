import { parentPort, receiveMessageOnPort } from "node:worker_threads";
import type { Briefing } from "../search/board.js";
import { serve } from "../search/worker.js";

const port = parentPort;
port?.once("message", (briefing: Briefing) => serve(briefing, () => receiveMessageOnPort(port)?.message));
