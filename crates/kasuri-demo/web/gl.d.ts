// What gl.js declares for start.js.

declare const canvas: HTMLCanvasElement;
declare const importObject: { env: Record<string, () => number> };
declare function load(wasmPath: string): void;
