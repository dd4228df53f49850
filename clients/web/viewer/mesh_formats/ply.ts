// Reads PLY files, with vtk.js's reader. three.js's skips a face of more than four corners.
import vtkPLYReader from "@kitware/vtk.js/IO/Geometry/PLYReader.js";
import type { Mesh } from "../../src/index.js";
import { triangulate } from "./polygons.js";
import { CUT_SHORT, decodeText, forEachLine } from "./text.js";

const MAX_HEADER_BYTES = 1 << 16;

interface PolyData {
  getPoints(): { getData(): Float32Array };
  getPolys(): { getData(): Uint32Array };
}

interface PlyElement {
  count: number;
  /** Whether each property is a list. */
  isList: boolean[];
}

interface Header {
  text: string;
  elements: PlyElement[];
}

function normalizeHeader(content: Uint8Array): Header {
  const [head, rest] = decodeText(content.subarray(0, MAX_HEADER_BYTES)).split("end_header");
  if (rest === undefined) {
    throw new Error("it has no PLY header that ends in end_header");
  }
  const lines = ["ply"];
  const elements: PlyElement[] = [];
  forEachLine(head, (words) => {
    if (words[0] === "element") {
      elements.push({ count: Number(words[2]), isList: [] });
    } else if (words[0] === "property") {
      elements.at(-1)?.isList.push(words[1] === "list");
    } else if (words[0] !== "format") {
      return;
    }
    // The reader would give an element with a count of 0 the first line of the next.
    if (elements.at(-1)?.count !== 0) {
      lines.push(words.join(" "));
    }
  });
  if (!elements.every(({ count }) => count <= content.length)) {
    throw new Error(CUT_SHORT);
  }
  return {
    text: `${lines.join("\n")}\nend_header\n`,
    elements: elements.filter(({ count }) => count > 0),
  };
}

/** Checks a line, since the reader would read part of a bad number, and 0 for a missing one. */
function checkRecord(words: string[], { isList }: PlyElement): void {
  if (words.some((word) => Number.isNaN(Number(word)) && !/nan|inf/i.test(word))) {
    throw new Error("expected numbers, such as 1.5");
  }
  if (!(isList.reduce((at, list) => at + 1 + (list ? Number(words[at]) : 0), 0) <= words.length)) {
    throw new Error("it is cut short");
  }
}

function normalizeAscii(content: Uint8Array, { text, elements }: Header): string {
  const lines: string[] = [];
  let [isBody, element, records] = [false, 0, 0];
  forEachLine(decodeText(content), (words) => {
    if (isBody && element < elements.length) {
      checkRecord(words, elements[element]);
      lines.push(words.join(" "));
      if (++records >= elements[element].count) {
        [element, records] = [element + 1, 0];
      }
    }
    isBody ||= words[0] === "end_header";
  });
  if (element < elements.length) {
    throw new Error(CUT_SHORT);
  }
  return text + lines.join("\n");
}

function normalizeBinary(content: Uint8Array, header: Header): ArrayBuffer {
  const start = new TextDecoder("latin1").decode(content.subarray(0, MAX_HEADER_BYTES));
  // The header's last line is taken to end like its first, since the first byte of the binary data
  // may look like a line end.
  const isCrlf = /^.*ply[ \t]*\r\n/.test(start);
  const [old = ""] =
    (isCrlf ? /^[^]*?end_header.*\r?\n/ : /^[^]*?end_header.*[\r\n]/).exec(start) ?? [];
  const head = new TextEncoder().encode(header.text);
  const normalized = new Uint8Array(head.length + content.length - old.length);
  normalized.set(head);
  normalized.set(content.subarray(old.length), head.length);
  return normalized.buffer;
}

export function readPly(content: Uint8Array): Mesh {
  const header = normalizeHeader(content);
  const reader = vtkPLYReader.newInstance({ duplicatePointsForFaceTexture: false });
  if (header.text.includes("\nformat ascii")) {
    reader.parseAsText(normalizeAscii(content, header));
  } else {
    reader.parseAsArrayBuffer(normalizeBinary(content, header));
  }
  // vtk.js's types do not resolve as ES modules, which hides what its reader inherits.
  const data = (reader as unknown as { getOutputData(): PolyData }).getOutputData();
  const vertices = data.getPoints().getData();
  // Each polygon is a count, and then as many indices.
  const cells = data.getPolys().getData();
  const triangles: number[] = [];
  for (let at = 0; at < cells.length; at += 1 + cells[at]) {
    const corners = [...cells.subarray(at + 1, at + 1 + cells[at])];
    triangulate(vertices, corners).forEach((index) => triangles.push(index));
  }
  return { vertices, triangles: Uint32Array.from(triangles) };
}
