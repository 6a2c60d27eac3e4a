// The language server's process. Its first argument holds the settings.
import { serve } from "../../../src/node/language-server.js";

serve(JSON.parse(process.argv[2]));
