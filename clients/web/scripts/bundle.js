// Builds the viewer into dist/viewer, which cmake/Viewer.cmake embeds in the daemon.
import { build } from "esbuild";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { gzipSync } from "node:zlib";

const folder = "dist/viewer";

const { outputFiles, metafile } = await build({
  entryPoints: {
    index: "viewer/index.html",
    // Draco's script fetches this by name, when a dropped file first needs it.
    draco_decoder: "node_modules/draco3d/draco_decoder.wasm",
    icon: "viewer/icon.svg",
    style: "viewer/style.css",
    viewer: "viewer/main.ts",
  },
  loader: { ".html": "copy", ".svg": "copy", ".wasm": "copy" },
  // Libraries ask for these only under Node.
  external: ["ws", "fs", "path", "node:fs", "node:path"],
  bundle: true,
  format: "esm",
  target: "es2022",
  minify: true,
  metafile: true,
  outdir: folder,
  write: false,
});

function notices() {
  const paths = Object.keys(metafile.inputs);
  const packages = new Set(
    paths.flatMap((path) => /^node_modules\/(@.+?\/)?[^/]+/.exec(path)?.[0] ?? []),
  );
  return [".", ...packages].map((path) => {
    const { name, version, license, repository } = JSON.parse(readFileSync(`${path}/package.json`));
    const file = readdirSync(path).find((each) => /^licen[cs]e/i.test(each));
    const text = file
      ? readFileSync(join(path, file))
      : `Its licence and copyright notices are in its source: ${repository.url ?? repository}\n`;
    return `==== ${name} ${version}: ${license}\n\n${text}\n`;
  });
}

const files = new Map(outputFiles.map(({ path, contents }) => [basename(path), contents]));
files.set("licences.txt", Buffer.from(notices().join("")));
for (const [name, contents] of [...files]) {
  files.set(`${name}.gz`, gzipSync(contents, { level: 9 }));
}

// Unchanged files are not rewritten, or every build would relink the daemon.
mkdirSync(folder, { recursive: true });
for (const name of readdirSync(folder)) {
  if (files.has(name) && readFileSync(join(folder, name)).equals(files.get(name))) {
    files.delete(name);
  } else {
    rmSync(join(folder, name));
  }
}
files.forEach((contents, name) => writeFileSync(join(folder, name), contents));
