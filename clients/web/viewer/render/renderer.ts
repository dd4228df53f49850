// The renderer, with its sky and light.
import * as THREE from "three";

const SUN = new THREE.Vector3(0.55, 0.55, -0.5).normalize();
const HAZE = new THREE.Color("#d5e2ee");
/** Shadows are drawn within this many metres of the focus. */
const SHADOW_REACH = 70;
const SHADOW_TEXELS = 4096;

const SKY_VERTEX = `
  varying vec3 direction;
  void main() {
    direction = position;
    gl_Position = (projectionMatrix * vec4(mat3(viewMatrix) * position, 1.0)).xyww;
  }`;

const SKY_FRAGMENT = `
  uniform vec3 sun, haze;
  varying vec3 direction;
  float hash(vec2 p) { return fract(sin(dot(p, vec2(41.3, 289.1))) * 45758.5); }
  float noise(vec2 p) {
    vec2 i = floor(p), f = smoothstep(0.0, 1.0, fract(p));
    return mix(mix(hash(i), hash(i + vec2(1, 0)), f.x),
               mix(hash(i + vec2(0, 1)), hash(i + 1.0), f.x), f.y);
  }
  void main() {
    vec3 to = normalize(direction);
    vec3 colour = mix(haze, vec3(0.06, 0.25, 0.72), 1.0 - exp(-4.2 * max(to.y, 0.0)));
    colour = mix(colour, vec3(0.2, 0.3, 0.42), smoothstep(0.02, 0.8, -to.y));
    vec2 uv = 1.7 * to.xz / (abs(to.y) + 0.14);
    float cloud = 0.0;
    for (int i = 0; i < OCTAVES; i++) {
      cloud += (noise(uv) - 0.5) * pow(0.5, float(i));
      uv = mat2(1.6, 1.2, -1.2, 1.6) * uv + 7.0;
    }
    colour = mix(colour, vec3(0.98, 0.95, 0.92),
                 0.85 * smoothstep(0.05, 0.55, cloud) * smoothstep(0.01, 0.14, to.y));
    float nearness = max(dot(to, sun), 0.0);
    colour += vec3(1.0, 0.8, 0.5) * (0.25 * pow(nearness, 24.0) + 3.0 * pow(nearness, 2500.0));
    gl_FragColor = vec4(colour, 1.0);
    #include <colorspace_fragment>
  }`;

function makeSky(octaves: number): THREE.Mesh {
  const material = new THREE.ShaderMaterial({
    uniforms: { sun: { value: SUN }, haze: { value: HAZE } },
    defines: { OCTAVES: octaves },
    vertexShader: SKY_VERTEX,
    fragmentShader: SKY_FRAGMENT,
    side: THREE.BackSide,
    depthWrite: false,
  });
  const sky = new THREE.Mesh(new THREE.BoxGeometry(2, 2, 2), material);
  [sky.frustumCulled, sky.renderOrder] = [false, 1];
  return sky;
}

/** Whether the browser would draw on a GPU. */
export function hasGpu(): boolean {
  const options = { failIfMajorPerformanceCaveat: true };
  return document.createElement("canvas").getContext("webgl2", options) !== null;
}

export class Renderer {
  readonly scene = new THREE.Scene();
  readonly camera = new THREE.PerspectiveCamera(55, 1, 0.3, 60000);
  /**
   * Set this when the image must be redrawn although the world's time and the camera are unchanged.
   */
  needsRedraw = true;
  readonly #webgl: THREE.WebGLRenderer;
  readonly #sun = new THREE.DirectionalLight("#fff0d8", 2.9);
  readonly #fog = new THREE.FogExp2(HAZE);

  /** Without `isHighQuality` there are no shadows, reflections or antialiasing. */
  constructor(
    canvas: HTMLCanvasElement,
    readonly isHighQuality: boolean,
  ) {
    this.#webgl = new THREE.WebGLRenderer({ canvas, antialias: isHighQuality });
    this.#webgl.toneMapping = THREE.NeutralToneMapping;
    this.scene.fog = this.#fog;
    const skylight = new THREE.HemisphereLight("#e4ecff", "#a0967c", isHighQuality ? 1 : 1.7);
    this.scene.add(makeSky(isHighQuality ? 5 : 0), skylight, this.#sun, this.#sun.target);
    if (isHighQuality) {
      this.#addShadowsAndReflections();
    }
    new ResizeObserver(() => this.#resize(canvas)).observe(canvas);
    canvas.addEventListener("webglcontextrestored", () => (this.needsRedraw = true));
  }

  get drawCalls(): number {
    return this.#webgl.info.render.calls;
  }

  /** Sets the distance, in metres, at which the fog hides most of the scene. */
  setVisibility(distance: number): void {
    this.#fog.density = 1 / distance;
  }

  draw(focus: THREE.Vector3): void {
    // Snap the shadow camera to whole texels, or the edges of shadows would shimmer.
    const texel = (2 * SHADOW_REACH) / SHADOW_TEXELS;
    const axes = this.#sun.shadow.camera.quaternion;
    const target = this.#sun.target.position.copy(focus).applyQuaternion(axes.clone().invert());
    target.divideScalar(texel).round().multiplyScalar(texel).applyQuaternion(axes);
    this.#sun.position.copy(target).addScaledVector(SUN, 3 * SHADOW_REACH);
    this.#webgl.render(this.scene, this.camera);
    this.needsRedraw = false;
  }

  #addShadowsAndReflections(): void {
    this.#webgl.shadowMap.enabled = this.#sun.castShadow = true;
    const { shadow } = this.#sun;
    shadow.mapSize.setScalar(SHADOW_TEXELS);
    [shadow.bias, shadow.normalBias, shadow.radius] = [-0.0001, 0.04, 1.5];
    const reach = SHADOW_REACH;
    shadow.camera = new THREE.OrthographicCamera(-reach, reach, reach, -reach, 1, 6 * reach);
    const generator = new THREE.PMREMGenerator(this.#webgl);
    const sky = new THREE.Scene().add(makeSky(3));
    this.scene.environment = generator.fromScene(sky, 0, 0.1, 10, { size: 64 }).texture;
    this.scene.environmentIntensity = 0.6;
    generator.dispose();
  }

  #resize({ clientWidth, clientHeight }: HTMLCanvasElement): void {
    this.#webgl.setPixelRatio(this.isHighQuality ? Math.min(devicePixelRatio, 2) : 1);
    this.#webgl.setSize(clientWidth, clientHeight, false);
    this.camera.aspect = clientWidth / Math.max(clientHeight, 1);
    this.camera.updateProjectionMatrix();
    this.needsRedraw = true;
  }
}
