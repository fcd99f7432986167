// What `mod.rs` writes in front of the scripts, and what the module offers them.

declare const PLAYER: { name: string; limit: import("./engine").Limit; json: string };
declare const NETWORK: string | null;
declare const MODULE: string;
declare const WORKER_SCRIPT: string;

interface ModuleExports {
  memory: WebAssembly.Memory;
  room(length: number): number;
  answer_start(): number;
  answer_length(): number;
  load_network(): number;
  load_player(): number;
  ask(): number;
  handle_event(): number;
  score(ownLow: number, ownHigh: number, enemyLow: number, enemyHigh: number, lost: number, enemyLost: number): number;
}
