// The fixed sets that the helpers use. The exporter writes their values.
declare const board: bigint;
declare const e5: bigint;
