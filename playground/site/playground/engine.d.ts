// The module that the build makes of playground/engine.

export function initSync(from: { module: WebAssembly.Module }): unknown;
export function answer(files: string, request: string): string;
