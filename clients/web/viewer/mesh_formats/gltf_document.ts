// Opens a glTF or GLB file with glTF Transform, which decodes its accessors however they are stored.
import {
  Accessor,
  BufferUtils,
  GLB_BUFFER,
  type GLTF,
  type JSONDocument,
  Logger,
  WebIO,
} from "@gltf-transform/core";
import {
  EXTMeshoptCompression,
  KHRDracoMeshCompression,
  KHRMeshQuantization,
} from "@gltf-transform/extensions";
import draco3d from "draco3d";
import { MeshoptDecoder } from "meshoptimizer/decoder";
import { CUT_SHORT, decodeText } from "./text.js";

export const MAX_TRIANGLES = 4_000_000;
export const MAX_VERTICES = 3 * MAX_TRIANGLES;
export const INSTANCING = "EXT_mesh_gpu_instancing";

const DECODED = [EXTMeshoptCompression, KHRDracoMeshCompression, KHRMeshQuantization];
const DECODED_NAMES: string[] = DECODED.map((extension) => extension.EXTENSION_NAME);
/** These kinds of extension move no vertex of the scene at rest, so they can be ignored. */
const IGNORABLE = /^[^_]*_(materials_|texture_|lights_|techniques_|xmp|animation_)/;

type Content = Uint8Array<ArrayBuffer>;

export interface GltfDocument {
  json: GLTF.IGLTF;
  /** In the same order as `json.accessors`. */
  accessors: Accessor[];
}

/**
 * Returns the JSON chunk, followed by the binary chunk if there is one. The library's own reader is
 * not used, since it also needs the images.
 */
function splitGlb(content: Content): Content[] {
  const chunks: Content[] = [];
  let at = 12;
  while (chunks.length < 2 && at + 8 <= content.length) {
    const size = new DataView(content.buffer).getUint32(at, true);
    at += 8 + size;
    chunks.push(content.subarray(at - size, at));
  }
  if (chunks.length === 0 || at > content.length) {
    throw new Error(CUT_SHORT);
  }
  return chunks;
}

async function loadBuffer(uri: string, files: File[]): Promise<Content> {
  if (uri.startsWith("data:")) {
    return BufferUtils.createBufferFromDataURI(uri);
  }
  const name = uri.replace(/.*\//, "").replace(/(%[\da-f]{2})+/gi, decodeURIComponent);
  const file = files.find((each) => each.name === name);
  if (!file) {
    throw new Error(`it needs ${name}, so drop the two together`);
  }
  return new Uint8Array(await file.arrayBuffer());
}

export function entryOf<T>(list: T[] | undefined, index: number | undefined, kind: string): T {
  const entry = list?.[index ?? -1];
  if (!entry) {
    throw new Error(`it names an entry of \`${kind}\` that is not there`);
  }
  return entry;
}

function checkSupport({ asset, extensionsRequired = [] }: GLTF.IGLTF): void {
  if (!String(asset?.version).startsWith("2.")) {
    throw new Error("it is not glTF 2");
  }
  for (const name of extensionsRequired) {
    if (!DECODED_NAMES.includes(name) && name !== INSTANCING && !IGNORABLE.test(name)) {
      throw new Error(`it requires the extension ${name}, which is not supported`);
    }
  }
}

/** The library would read on past the end of a buffer or of a view. */
function checkRanges({ json, resources }: JSONDocument): void {
  for (const view of json.bufferViews ?? []) {
    const range = (view.extensions?.[EXTMeshoptCompression.EXTENSION_NAME] ??
      view) as GLTF.IBufferView;
    const { uri = GLB_BUFFER } = entryOf(json.buffers, range.buffer, "buffers");
    if (!((range.byteOffset ?? 0) + range.byteLength <= resources[uri]?.length)) {
      throw new Error("a buffer is empty or cut short");
    }
  }
  for (const { bufferView, byteOffset = 0, count, type, componentType } of json.accessors ?? []) {
    if (count > MAX_VERTICES) {
      throw new Error(`an accessor's ${count} elements are over the limit of ${MAX_VERTICES}`);
    }
    const size = Accessor.getElementSize(type) * Accessor.getComponentSize(componentType);
    const view =
      bufferView === undefined ? undefined : entryOf(json.bufferViews, bufferView, "bufferViews");
    if (view && byteOffset + (count - 1) * (view.byteStride ?? size) + size > view.byteLength) {
      throw new Error("an accessor reaches past its buffer view");
    }
  }
}

/** Returns only what the library needs to decode the accessors, so nothing else can fail. */
function storageOf(json: GLTF.IGLTF): GLTF.IGLTF {
  const { buffers, bufferViews, extensionsUsed = [], extensionsRequired = [] } = json;
  // Without this, the library would use the accessor's offset for a missing sparse offset.
  for (const { sparse } of json.accessors ?? []) {
    [sparse?.indices, sparse?.values].forEach((part) => part && (part.byteOffset ??= 0));
  }
  const used = [...extensionsUsed, ...extensionsRequired];
  return {
    asset: { version: "2.0" },
    extensionsUsed: DECODED_NAMES.filter((name) => used.includes(name)),
    buffers,
    bufferViews,
    accessors: json.accessors,
    meshes: json.meshes?.map(({ primitives }) => ({
      primitives: primitives.map((primitive) => ({ ...primitive, material: undefined })),
    })),
  };
}

let dracoDecoder: Promise<unknown> | undefined;

/** External buffers are looked up in `files`. */
export async function openGltf(content: Content, files: File[]): Promise<GltfDocument> {
  const isGlb = decodeText(content.subarray(0, 4)) === "glTF";
  if (isGlb && content[4] === 1) {
    throw new Error("it is not glTF 2");
  }
  const [text, binary] = isGlb ? splitGlb(content) : [content];
  const json = JSON.parse(decodeText(text)) as GLTF.IGLTF;
  checkSupport(json);
  const resources: JSONDocument["resources"] = { [GLB_BUFFER]: binary };
  for (const { uri, extensions } of json.buffers ?? []) {
    // A buffer with this extension is only a placeholder for compressed data.
    if (uri && !extensions?.[EXTMeshoptCompression.EXTENSION_NAME]) {
      resources[uri] = await loadBuffer(uri, files);
    }
  }
  checkRanges({ json, resources });
  const storage = storageOf(json);
  const io = new WebIO().setLogger(new Logger(Logger.Verbosity.SILENT)).registerExtensions(DECODED);
  const compressions = storage.extensionsUsed!.filter((name) => name.endsWith("compression"));
  if (compressions.includes(KHRDracoMeshCompression.EXTENSION_NAME)) {
    io.registerDependencies({
      "draco3d.decoder": await (dracoDecoder ??= draco3d.createDecoderModule({})),
    });
  }
  await MeshoptDecoder.ready;
  io.registerDependencies({ "meshopt.decoder": MeshoptDecoder });
  const document = await io.readJSON({ json: storage, resources }).catch((problem) => {
    throw compressions.length > 0
      ? new Error(`its ${compressions.join(" or ")} data do not decode`)
      : problem;
  });
  return { json, accessors: document.getRoot().listAccessors() };
}
