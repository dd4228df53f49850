// All materials. Their textures are painted here, so the viewer has no image to load.
import * as THREE from "three";

const SIDE = 256;

/** `paint` works on a square of side 1. */
function texture(paint: (context: CanvasRenderingContext2D) => void): THREE.Texture {
  const canvas = Object.assign(document.createElement("canvas"), { width: SIDE, height: SIDE });
  const context = canvas.getContext("2d", { willReadFrequently: true })!;
  context.scale(SIDE, SIDE);
  paint(context);
  const result = new THREE.CanvasTexture(canvas);
  result.wrapS = result.wrapT = THREE.RepeatWrapping;
  [result.colorSpace, result.anisotropy] = [THREE.SRGBColorSpace, 8];
  return result;
}

type Rectangle = [colour: string, x: number, y: number, width: number, height: number];

function rectangles(background: string, ...list: Rectangle[]): THREE.Texture {
  return texture((context) => {
    for (const [colour, ...bounds] of [[background, 0, 0, 1, 1] satisfies Rectangle, ...list]) {
      context.fillStyle = colour;
      context.fillRect(...bounds);
    }
  });
}

function frame(colour: string, width: number): Rectangle[] {
  return [0, 1 - width].flatMap((at): Rectangle[] => [
    [colour, at, 0, width, 1],
    [colour, 0, at, 1, width],
  ]);
}

function speckles(context: CanvasRenderingContext2D): void {
  context.fillStyle = "#ececec";
  context.fillRect(0, 0, 1, 1);
  THREE.MathUtils.seededRandom(1);
  const random = (): number => THREE.MathUtils.seededRandom();
  for (let i = 0; i < 14000; i++) {
    const size = (1 + 4 * random() ** 4) / SIDE;
    context.fillStyle = i % 2 ? "#ffffff50" : "#20300018";
    context.fillRect(random(), random(), size, size);
  }
}

function standard(settings: THREE.MeshStandardMaterialParameters): THREE.MeshStandardMaterial {
  return new THREE.MeshStandardMaterial({ roughness: 0.75, ...settings });
}

const planks = [0.3, 0.5, 0.7].map((at): Rectangle => ["#a9a9a9", 0, at - 0.006, 1, 0.012]);
const rims: Rectangle[] = [0, 0.92].map((at) => ["#ff7a1f", at, 0, 0.08, 1]);
const ring: Rectangle = ["#35d0ff", 0, 0, 1, 0.025];
const grid = rectangles("#2c4a68", ...frame("#6fd4ff", 0.008));
const field = { map: grid, emissiveMap: grid, emissive: "#555555" };

export const materials = {
  ground: new THREE.MeshLambertMaterial({ vertexColors: true, map: texture(speckles) }),
  plain: standard({}),
  crate: standard({
    map: rectangles("#ffffff", ...planks, ...frame("#8f8f8f", 0.125), ...frame("#d4d4d4", 0.11)),
  }),
  ball: standard({
    roughness: 0.35,
    map: rectangles("#ffffff", ["#6a6a6a", 0, 0, 0.25, 1], ["#6a6a6a", 0.5, 0, 0.25, 1]),
  }),
  mesh: standard({ roughness: 0.55, side: THREE.DoubleSide }),
  facets: standard({ side: THREE.DoubleSide, flatShading: true }),
  paint: standard({ vertexColors: true, roughness: 0.28, metalness: 0.15 }),
  trim: standard({ vertexColors: true, roughness: 0.6 }),
  glass: standard({ vertexColors: true, roughness: 0.08, metalness: 0.6 }),
  lamp: new THREE.MeshBasicMaterial({ vertexColors: true, toneMapped: false }),
  /** Drawn on top of everything. */
  marker: new THREE.MeshBasicMaterial({ depthTest: false, transparent: true, toneMapped: false }),
  signal: new THREE.MeshBasicMaterial({ toneMapped: false }),
  field: standard(field),
  hollow: standard({ ...field, side: THREE.BackSide }),
  ribbon: standard({
    side: THREE.DoubleSide,
    map: rectangles("#7d8696", ...rims, ["#f2f2f2", 0.485, 0, 0.03, 0.45]),
    emissiveMap: rectangles("#454b57", ...rims),
    emissive: "#a0a0a0",
  }),
  /** Only a tube's inside is drawn, so from outside it looks cut away. */
  tube: standard({
    side: THREE.BackSide,
    vertexColors: true,
    alphaTest: 0.5,
    map: rectangles("#46536a", ["#3a4559", 0, 0.5, 1, 0.5], ["#1d2431", 0, 0, 0.02, 1], ring),
    emissiveMap: rectangles("#11151c", ring),
    emissive: "#ffffff",
  }),
};
