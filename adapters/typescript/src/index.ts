export { type ImportMem0Options, Memory } from "./memory.js";
export { type ClientOptions, MemoryEngineError } from "./transport.js";
export type * from "./types.js";
