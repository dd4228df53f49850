// Reads STL files, with three.js's loader.
import { STLLoader } from "three/addons/loaders/STLLoader.js";
import type { Mesh } from "../../src/index.js";
import { meshOfSoup } from "./polygons.js";
import { CUT_SHORT, decodeText, forEachLine, vertexOf } from "./text.js";

const [HEADER_BYTES, FACET_BYTES, START_BYTES] = [84, 50, 1024];

/**
 * Rewrites the text, since the loader skips capitals and bad numbers, and reads names as keywords.
 */
function normalize(text: string): string {
  const facets: string[] = [];
  let corners: string[] = [];
  let hasEnded = false;
  forEachLine(text.toLowerCase(), (words) => {
    if (words[0] === "vertex") {
      corners.push(`vertex ${vertexOf(words).join(" ")}\n`);
      hasEnded = false;
    } else if (words[0] === "endfacet") {
      if (corners.length !== 3) {
        throw new Error("a facet needs three vertices");
      }
      facets.push(`facet normal 0 0 0\nouter loop\n${corners.join("")}endloop\nendfacet\n`);
      corners = [];
    }
    hasEnded ||= words[0].startsWith("endsolid");
  });
  if (!hasEnded || corners.length > 0) {
    throw new Error(CUT_SHORT);
  }
  return `solid\n${facets.join("")}endsolid\n`.padEnd(HEADER_BYTES + 1);
}

export function readStl(content: Uint8Array<ArrayBuffer>): Mesh {
  const facets =
    content.length < HEADER_BYTES
      ? 0
      : new DataView(content.buffer).getUint32(HEADER_BYTES - 4, true);
  const binarySize = HEADER_BYTES + facets * FACET_BYTES;
  // A binary file may start with "solid" too.
  const isText =
    content.length !== binarySize &&
    /solid[^]*facet|endsolid/i.test(decodeText(content.subarray(0, START_BYTES)));
  if (!isText && content.length < binarySize) {
    throw new Error(CUT_SHORT);
  }
  const data = isText ? normalize(decodeText(content)) : content.buffer.slice(0, binarySize);
  return meshOfSoup(new STLLoader().parse(data).attributes.position.array);
}
