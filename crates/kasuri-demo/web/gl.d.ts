// The globals of gl.js that start.js uses.

declare const canvas: HTMLCanvasElement;
declare const importObject: { env: Record<string, () => number> };
declare function load(wasmPath: string): void;
