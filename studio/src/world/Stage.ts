// The 3D scene and its camera. It draws only when something has changed.
import * as THREE from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import type { Vec3 } from '../api/protocol';
import { GROUND } from '../ui/colors';
import { Backdrop } from './backdrop';
import { Crowd, pawnSize, type Pawn } from './crowd';
import { showLabels, type Project } from './labels';
import { Level } from './level';
import { Overlay } from './overlay';
import type { Sketch } from './sketch';

const PICK_PIXELS = 16;
const OBLIQUE = new THREE.Vector3(0.06, 1.5, 1).normalize();
const OVERHEAD = new THREE.Vector3(0, 1, 0.001);
const SMALLEST_VIEW = new THREE.Vector3(16, 0, 16);
const SHARE_OF_VIEW = 0.97;

/** Drawn in software, as on a remote desktop, smooth edges cost more than everything else. */
function hasGraphicsCard(): boolean {
  const gl = document.createElement('canvas').getContext('webgl2');
  const info = gl?.getExtension('WEBGL_debug_renderer_info');
  const name = String(info && gl?.getParameter(info.UNMASKED_RENDERER_WEBGL));
  gl?.getExtension('WEBGL_lose_context')?.loseContext();
  return !/swiftshader|llvmpipe|software|basic render/i.test(name);
}

function lights(): THREE.Light[] {
  const sun = new THREE.DirectionalLight(0xffffff, 1.5);
  sun.position.set(0.6, 1, 0.35);
  return [sun, new THREE.HemisphereLight(0xffffff, 0x40485a, 1.5)];
}

/** How far from its centre a camera that keeps its direction sees all of a box. */
function distanceToFit({ fov, aspect, quaternion }: THREE.PerspectiveCamera, box: THREE.Box3): number {
  const half = box.getSize(new THREE.Vector3()).divideScalar(2);
  const slope = Math.tan(THREE.MathUtils.degToRad(fov / 2)) * SHARE_OF_VIEW;
  const toView = quaternion.clone().invert();
  const side = (corner: number, bit: number) => (corner & bit ? 1 : -1);
  const distances = Array.from({ length: 8 }, (_, corner) => {
    const { x, y, z } = new THREE.Vector3(side(corner, 1), side(corner, 2), side(corner, 4))
      .multiply(half)
      .applyQuaternion(toView);
    return z + Math.max(Math.abs(x) / aspect, Math.abs(y)) / slope;
  });
  return Math.max(...distances);
}

export class Stage {
  readonly level = new Level();
  readonly controls: OrbitControls;
  private readonly renderer: THREE.WebGLRenderer;
  private readonly backdrop: Backdrop;
  private readonly scene = new THREE.Scene();
  private readonly camera = new THREE.PerspectiveCamera(35, 1, 0.5, 5000);
  private readonly crowd = new Crowd();
  private readonly overlay = new Overlay();
  private readonly resizes = new ResizeObserver(() => this.resize());
  private readonly size = new THREE.Vector2(1, 1);
  private pawns: Pawn[] = [];
  private sketch: Sketch | undefined;
  private framing: { overhead: boolean; position: THREE.Vector3 } | undefined;
  private nextDraw: number | undefined;

  /** Throws if the browser has no WebGL. */
  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly labelLayer: HTMLElement,
  ) {
    const antialias = hasGraphicsCard();
    this.renderer = new THREE.WebGLRenderer({ canvas, antialias });
    this.backdrop = new Backdrop(antialias ? 4 : 0);
    this.backdrop.scene.background = new THREE.Color(GROUND);
    this.renderer.localClippingEnabled = true;
    this.backdrop.scene.add(...lights(), this.level.solid, this.level.navmesh, this.level.grid);
    this.scene.add(...lights(), this.backdrop.copy, this.level.obstacles, this.crowd, this.overlay);

    this.camera.position.copy(OBLIQUE).multiplyScalar(40);
    this.controls = new OrbitControls(this.camera, canvas);
    this.controls.screenSpacePanning = false;
    this.controls.zoomToCursor = true;
    this.controls.maxPolarAngle = Math.PI / 2;
    this.controls.addEventListener('change', () => this.redrawLevel());
    canvas.addEventListener('webglcontextrestored', () => this.redrawLevel());
    this.resizes.observe(canvas);
    this.resize();
  }

  dispose(): void {
    cancelAnimationFrame(this.nextDraw ?? 0);
    this.resizes.disconnect();
    this.controls.dispose();
    this.backdrop.dispose();
    this.renderer.dispose();
  }

  private resize(): void {
    this.size.set(Math.max(this.canvas.clientWidth, 1), Math.max(this.canvas.clientHeight, 1));
    this.renderer.setDrawingBufferSize(this.size.x, this.size.y, Math.min(devicePixelRatio, 2));
    this.camera.aspect = this.size.x / this.size.y;
    this.camera.updateProjectionMatrix();
    // Until the user moves the camera, it keeps everything in view.
    if (this.framing && this.framing.position.distanceTo(this.camera.position) < 0.01) {
      this.frameAll(this.framing.overhead);
    }
    this.redrawLevel();
  }

  /** Call it after any change to the level. */
  redrawLevel(): void {
    this.backdrop.isStale = true;
    this.redraw();
  }

  private redraw(): void {
    this.nextDraw ??= requestAnimationFrame(() => {
      this.nextDraw = undefined;
      this.backdrop.refresh(this.renderer, this.camera);
      this.renderer.render(this.scene, this.camera);
      showLabels(this.labelLayer, this.sketch?.labels ?? [], this.project);
    });
  }

  show(pawns: Pawn[], selected: Pawn | undefined, sketch: Sketch): void {
    this.pawns = pawns;
    this.sketch = sketch;
    this.crowd.show(pawns, selected);
    this.overlay.show(sketch);
    this.redraw();
  }

  /** Moves the camera so that the level and all entities are in view. */
  frameAll(overhead = false): void {
    const box = this.level.bounds.clone();
    this.pawns.forEach(({ position }) => box.expandByPoint(new THREE.Vector3(...position)));
    const centre = box.getCenter(new THREE.Vector3());
    box.union(new THREE.Box3().setFromCenterAndSize(centre, SMALLEST_VIEW));
    const direction = overhead ? OVERHEAD : OBLIQUE;
    this.camera.position.copy(centre).add(direction);
    this.camera.lookAt(centre);
    const distance = distanceToFit(this.camera, box);
    this.camera.far = Math.max(distance * 10, 1000);
    this.camera.updateProjectionMatrix();
    this.camera.position.copy(centre).addScaledVector(direction, distance);
    this.controls.target.copy(centre);
    this.controls.update();
    this.framing = { overhead, position: this.camera.position.clone() };
  }

  centreOn(position: Vec3): void {
    const shift = new THREE.Vector3(...position).sub(this.controls.target);
    this.controls.target.add(shift);
    this.camera.position.add(shift);
    this.controls.update();
  }

  private readonly project: Project = (position) => {
    const { x, y, z } = new THREE.Vector3(...position).project(this.camera);
    const isInView = Math.abs(x) < 1.1 && Math.abs(y) < 1.1 && Math.abs(z) < 1;
    return isInView ? { x: ((x + 1) / 2) * this.size.x, y: ((1 - y) / 2) * this.size.y } : undefined;
  };

  /** The pawn nearest to the pointer on the screen, so that small and distant ones are easy to hit. */
  pawnAt({ offsetX, offsetY }: MouseEvent): Pawn | undefined {
    const pointer = new THREE.Vector3(offsetX, offsetY);
    let best: { pawn?: Pawn; distance: number } = { distance: PICK_PIXELS };
    for (const pawn of this.pawns) {
      const [x, y, z] = pawn.position;
      const feet = this.project(pawn.position);
      const head = this.project([x, y + pawnSize(pawn.entity).height, z]);
      if (feet && head) {
        const body = new THREE.Line3(new THREE.Vector3(feet.x, feet.y), new THREE.Vector3(head.x, head.y + 0.01));
        const distance = body.closestPointToPoint(pointer, true, new THREE.Vector3()).distanceTo(pointer);
        best = distance <= best.distance ? { pawn, distance } : best;
      }
    }
    return best.pawn;
  }

  groundAt({ offsetX, offsetY }: MouseEvent, fallbackHeight: number): Vec3 | undefined {
    const raycaster = new THREE.Raycaster();
    raycaster.setFromCamera(
      new THREE.Vector2((2 * offsetX) / this.size.x - 1, 1 - (2 * offsetY) / this.size.y),
      this.camera,
    );
    return this.level.groundUnder(raycaster, fallbackHeight)?.toArray();
  }
}
