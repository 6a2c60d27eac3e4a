// A file of a project. It keeps the bytes that it came with, so that Download can give them back.
import { fromUint8Array, toUint8Array } from "js-base64";
import { sourceFile } from "../text/source.js";

/** `text` keeps its byte-order mark and its line ends. A file that may not be UTF-8 has `base64` instead. */
export type ProjectFile = { readonly path: string; readonly text: string } | { readonly path: string; readonly base64: string };

function decode(bytes: Uint8Array): string {
  return new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
}

export function fileOf(path: string, bytes: Uint8Array): ProjectFile {
  const text = decode(bytes);
  return text.includes("\uFFFD") ? { path, base64: fromUint8Array(bytes) } : { path, text };
}

export function textOf(file: ProjectFile): string {
  return "text" in file ? file.text : decode(toUint8Array(file.base64));
}

export function bytesOf(file: ProjectFile): Uint8Array<ArrayBuffer> {
  return "text" in file ? new TextEncoder().encode(file.text) : new Uint8Array(toUint8Array(file.base64));
}

/** What the editor shows. The offsets of diagnostics refer to this. */
export function plainTextOf(file: ProjectFile): string {
  return sourceFile(file.path, textOf(file)).text;
}

/** The file with the editor's text, and with the byte-order mark and the line ends that it had. */
export function withPlainText(file: ProjectFile, plainText: string): ProjectFile {
  if (plainText === plainTextOf(file)) return file;
  const before = textOf(file);
  const mark = before.startsWith("\uFEFF") ? "\uFEFF" : "";
  return { path: file.path, text: mark + (before.includes("\r\n") ? plainText.replaceAll("\n", "\r\n") : plainText) };
}
