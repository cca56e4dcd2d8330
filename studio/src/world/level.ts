// The level, its navmesh and its obstacles.
import * as THREE from 'three';
import { ORANGE, SKY } from '../ui/colors';

const NAVMESH_LIFT = 0.03;

/** The bytes are a vertex count and a triangle count, then the vertices, then the indices. */
function readTriangles(bytes: ArrayBuffer): THREE.BufferGeometry {
  const [vertexCount = 0, triangleCount = 0] = new Uint32Array(bytes, 0, 2);
  const vertices = new Float32Array(bytes, 8, vertexCount * 3);
  const indices = new Uint32Array(bytes, 8 + vertices.byteLength, triangleCount * 3);
  return new THREE.BufferGeometry()
    .setAttribute('position', new THREE.BufferAttribute(vertices, 3))
    .setIndex(new THREE.BufferAttribute(indices, 1));
}

/** Triangles, with lines along their rim and their creases of more than an angle. */
class Scenery extends THREE.Mesh {
  private bytes: ArrayBuffer | undefined;
  private readonly edges: THREE.LineSegments;

  constructor(
    faces: THREE.Material,
    edges: THREE.Material,
    private readonly creaseAngle: number,
  ) {
    super(undefined, faces);
    this.edges = new THREE.LineSegments(undefined, edges);
    this.add(this.edges);
  }

  /** Returns whether that changed anything. */
  load(bytes: ArrayBuffer | undefined): boolean {
    if (!bytes || bytes === this.bytes) {
      return false;
    }
    this.bytes = bytes;
    this.geometry.dispose();
    this.edges.geometry.dispose();
    this.geometry = readTriangles(bytes);
    this.edges.geometry = new THREE.EdgesGeometry(this.geometry, this.creaseAngle);
    return true;
  }
}

/** The ground of a scene with no level. Each side of a cell is its own line, since long ones get clipped badly. */
function gridLines(): THREE.BufferGeometry {
  const marks = Array.from({ length: 40 }, (_, index) => 2 * index - 40);
  const ends = marks.flatMap((x) => marks.flatMap((z) => [x, 0, z, x + 2, 0, z, x, 0, z, x, 0, z + 2]));
  return new THREE.BufferGeometry().setAttribute('position', new THREE.Float32BufferAttribute(ends, 3));
}

export class Level {
  /** Hides all above a height, to look under roofs. */
  private readonly cut = new THREE.Plane(new THREE.Vector3(0, -1, 0), 1e9);

  // Only the fronts of triangles are drawn, so a ceiling does not hide its room from above.
  readonly solid = new Scenery(
    new THREE.MeshLambertMaterial({
      color: 0x323947,
      flatShading: true,
      polygonOffset: true,
      polygonOffsetFactor: 1,
      polygonOffsetUnits: 1,
      clippingPlanes: [this.cut],
    }),
    new THREE.LineBasicMaterial(this.wash(0x8792a8, 0.3)),
    40,
  );
  readonly navmesh = this.tinted(SKY, 0.02, 80);
  readonly obstacles = this.tinted(ORANGE, 0.2, 40);
  readonly grid = new THREE.LineSegments(gridLines(), new THREE.LineBasicMaterial({ color: 0x222833 }));
  readonly bounds = new THREE.Box3();

  private wash(color: number, opacity: number) {
    return { color, opacity, transparent: true, depthWrite: false, clippingPlanes: [this.cut] };
  }

  private tinted(color: number, opacity: number, creaseAngle: number): Scenery {
    const edges = new THREE.LineBasicMaterial(this.wash(color, opacity + 0.15));
    return new Scenery(new THREE.MeshBasicMaterial(this.wash(color, opacity)), edges, creaseAngle);
  }

  /** Returns whether the level now has another extent. */
  load([solid, navmesh, obstacles]: ArrayBuffer[]): boolean {
    const before = this.bounds.clone();
    this.navmesh.load(navmesh);
    this.navmesh.position.y = NAVMESH_LIFT;
    this.obstacles.load(obstacles);
    if (this.solid.load(solid)) {
      this.bounds.makeEmpty().expandByObject(this.solid);
      this.grid.visible = this.bounds.isEmpty();
    }
    return !this.bounds.equals(before);
  }

  /** Keeps that fraction of the level's height. */
  cutAt(fraction: number): void {
    this.cut.constant = fraction >= 1 ? 1e9 : THREE.MathUtils.lerp(this.bounds.min.y, this.bounds.max.y, fraction);
  }

  /** The floor that a ray meets first, or else where it crosses the height `fallback`. */
  groundUnder(raycaster: THREE.Raycaster, fallback: number): THREE.Vector3 | null {
    const isFloor = ({ point, face }: THREE.Intersection) =>
      point.y <= this.cut.constant && (face?.normal.y ?? 0) > 0.5;
    const plane = new THREE.Plane(new THREE.Vector3(0, 1, 0), -fallback);
    const hit = raycaster.intersectObject(this.solid, false).find(isFloor);
    return hit?.point ?? raycaster.ray.intersectPlane(plane, new THREE.Vector3());
  }
}
