// The script of the thread that thread.ts starts.
import { inDist } from "./dist.js";
import { launch } from "./launch.js";
import { IN_THREAD } from "./thread-argument.js";

void launch(inDist("."), [IN_THREAD]);
