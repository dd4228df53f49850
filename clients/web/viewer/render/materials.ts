// All surfaces. Their textures are painted here, so the viewer has no image to load.
import * as THREE from "three";

const SIDE = 256;

/** `paint` works on a square of side 1. */
function texture(paint: (pen: CanvasRenderingContext2D) => void): THREE.Texture {
  const canvas = Object.assign(document.createElement("canvas"), { width: SIDE, height: SIDE });
  const pen = canvas.getContext("2d", { willReadFrequently: true })!;
  pen.scale(SIDE, SIDE);
  paint(pen);
  const made = new THREE.CanvasTexture(canvas);
  made.wrapS = made.wrapT = THREE.RepeatWrapping;
  [made.colorSpace, made.anisotropy] = [THREE.SRGBColorSpace, 8];
  return made;
}

type Patch = [colour: string, x: number, y: number, width: number, height: number];

function patches(ground: string, ...list: Patch[]): THREE.Texture {
  return texture((pen) => {
    for (const [colour, ...place] of [[ground, 0, 0, 1, 1] satisfies Patch, ...list]) {
      pen.fillStyle = colour;
      pen.fillRect(...place);
    }
  });
}

function frame(colour: string, width: number): Patch[] {
  return [0, 1 - width].flatMap((at): Patch[] => [
    [colour, at, 0, width, 1],
    [colour, 0, at, 1, width],
  ]);
}

function speckles(pen: CanvasRenderingContext2D): void {
  pen.fillStyle = "#ececec";
  pen.fillRect(0, 0, 1, 1);
  THREE.MathUtils.seededRandom(1);
  const random = (): number => THREE.MathUtils.seededRandom();
  for (let i = 0; i < 14000; i++) {
    const size = (1 + 4 * random() ** 4) / SIDE;
    pen.fillStyle = i % 2 ? "#ffffff50" : "#20300018";
    pen.fillRect(random(), random(), size, size);
  }
}

function standard(settings: THREE.MeshStandardMaterialParameters): THREE.MeshStandardMaterial {
  return new THREE.MeshStandardMaterial({ roughness: 0.75, ...settings });
}

const planks = [0.3, 0.5, 0.7].map((at): Patch => ["#a9a9a9", 0, at - 0.006, 1, 0.012]);
const rims: Patch[] = [0, 0.92].map((at) => ["#ff7a1f", at, 0, 0.08, 1]);
const ring: Patch = ["#35d0ff", 0, 0, 1, 0.025];
const grid = patches("#2c4a68", ...frame("#6fd4ff", 0.008));
const field = { map: grid, emissiveMap: grid, emissive: "#555555" };

export const materials = {
  ground: new THREE.MeshLambertMaterial({ vertexColors: true, map: texture(speckles) }),
  plain: standard({}),
  crate: standard({
    map: patches("#ffffff", ...planks, ...frame("#8f8f8f", 0.125), ...frame("#d4d4d4", 0.11)),
  }),
  ball: standard({
    roughness: 0.35,
    map: patches("#ffffff", ["#6a6a6a", 0, 0, 0.25, 1], ["#6a6a6a", 0.5, 0, 0.25, 1]),
  }),
  mesh: standard({ roughness: 0.55, side: THREE.DoubleSide }),
  facets: standard({ side: THREE.DoubleSide, flatShading: true }),
  paint: standard({ vertexColors: true, roughness: 0.28, metalness: 0.15 }),
  trim: standard({ vertexColors: true, roughness: 0.6 }),
  glass: standard({ vertexColors: true, roughness: 0.08, metalness: 0.6 }),
  lamp: new THREE.MeshBasicMaterial({ vertexColors: true, toneMapped: false }),
  /** It shows through everything. */
  marker: new THREE.MeshBasicMaterial({ depthTest: false, transparent: true, toneMapped: false }),
  signal: new THREE.MeshBasicMaterial({ toneMapped: false }),
  field: standard(field),
  hollow: standard({ ...field, side: THREE.BackSide }),
  ribbon: standard({
    side: THREE.DoubleSide,
    map: patches("#7d8696", ...rims, ["#f2f2f2", 0.485, 0, 0.03, 0.45]),
    emissiveMap: patches("#454b57", ...rims),
    emissive: "#a0a0a0",
  }),
  /** Only its inside is drawn, so from outside it is cut away. */
  tube: standard({
    side: THREE.BackSide,
    vertexColors: true,
    alphaTest: 0.5,
    map: patches("#46536a", ["#3a4559", 0, 0.5, 1, 0.5], ["#1d2431", 0, 0, 0.02, 1], ring),
    emissiveMap: patches("#11151c", ring),
    emissive: "#ffffff",
  }),
};
