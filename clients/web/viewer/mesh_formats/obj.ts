// Reads OBJ files, with three.js's loader.
import type * as THREE from "three";
import { OBJLoader } from "three/addons/loaders/OBJLoader.js";
import type { Mesh } from "../../src/index.js";
import { meshOfSoup, triangulate } from "./polygons.js";
import { decodeText, forEachLine, vertexOf } from "./text.js";

/** Drops comments, and joins the lines that a backslash continues. Lines keep their numbers. */
function statementsOf(text: string): string {
  return text
    .replace(/#.*/g, "")
    .replace(
      /^(?:.*\\\n)+.*/gm,
      (lines) => lines.replaceAll("\\\n", " ") + lines.replace(/./g, ""),
    );
}

/**
 * Leaves only vertices and triangles. The loader would split a concave polygon as a fan, and treat
 * a whole object as lines if it has one loose edge.
 */
function normalize(text: string): string {
  const vertices: number[] = [];
  const lines: string[] = [];
  forEachLine(statementsOf(text.toLowerCase()), (words) => {
    if (words[0] === "v") {
      vertices.push(...vertexOf(words));
      lines.push(`v ${vertices.slice(-3).join(" ")}`);
    } else if (words[0] === "f") {
      const given = words.slice(1).map((word) => Number(word.split("/")[0]));
      const corners = given.map((index) => (index < 0 ? vertices.length / 3 + index : index - 1));
      const indices = triangulate(vertices, corners).map((index) => index + 1);
      for (let at = 0; at < indices.length; at += 3) {
        lines.push(`f ${indices.slice(at, at + 3).join(" ")}`);
      }
    }
  });
  return lines.join("\n");
}

export function readObj(content: Uint8Array): Mesh {
  const object = new OBJLoader().parse(normalize(decodeText(content))).children[0] as
    THREE.Mesh | undefined;
  return meshOfSoup(object?.isMesh ? object.geometry.attributes.position.array : []);
}
