// A model inside a link's fragment, which a browser sends to no server.

/** @import { SourceFile } from "../page/protocol.js" */

const FORMAT = "deflate";

/** @param {SourceFile[]} files */
export async function pack(files) {
  const text = JSON.stringify(files.map(({ name, text }) => [name, text]));
  const stream = new Blob([text]).stream().pipeThrough(new CompressionStream(FORMAT));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/**
 * Null if the link is damaged.
 * @param {string} packed
 * @returns {Promise<SourceFile[] | null>}
 */
export async function unpack(packed) {
  try {
    const bytes = Uint8Array.from(atob(packed.replaceAll("-", "+").replaceAll("_", "/")), (it) => it.charCodeAt(0));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream(FORMAT));
    /** @type {unknown[][]} */
    const pairs = await new Response(stream).json();
    const files = pairs.map(([name, text]) => ({ name: String(name), text: String(text) }));
    return files.length >= 2 ? files : null;
  } catch {
    return null;
  }
}
