// The level and its navmesh, which the server sends as two lists of triangles.
import * as THREE from 'three';

const NAVMESH_LIFT = 0.03;

/** Each list is a vertex count and a triangle count, then the vertices, then the indices. */
function readTriangles(bytes: ArrayBuffer, offset: number) {
  const [vertexCount = 0, triangleCount = 0] = new Uint32Array(bytes, offset, 2);
  const vertices = new Float32Array(bytes, offset + 8, vertexCount * 3);
  const indices = new Uint32Array(bytes, offset + 8 + vertices.byteLength, triangleCount * 3);
  const geometry = new THREE.BufferGeometry();
  geometry.setAttribute('position', new THREE.BufferAttribute(vertices, 3));
  geometry.setIndex(new THREE.BufferAttribute(indices, 1));
  return { geometry, end: indices.byteOffset + indices.byteLength };
}

export class Level {
  /** Hides all above a height, to look under roofs. */
  private readonly cut = new THREE.Plane(new THREE.Vector3(0, -1, 0), 1e9);
  private readonly clipping = { clippingPlanes: [this.cut] };

  // Only the fronts of triangles are drawn, so a ceiling does not hide its room from above.
  readonly solid = new THREE.Mesh(
    new THREE.BufferGeometry(),
    new THREE.MeshLambertMaterial({
      color: 0x3b4353,
      flatShading: true,
      polygonOffset: true,
      polygonOffsetFactor: 1,
      polygonOffsetUnits: 1,
      ...this.clipping,
    }),
  );
  readonly navmesh = new THREE.Mesh(
    new THREE.BufferGeometry(),
    new THREE.MeshBasicMaterial({
      color: 0x56b4e9,
      opacity: 0.07,
      transparent: true,
      depthWrite: false,
      ...this.clipping,
    }),
  );
  private readonly creases = this.linesOn(this.solid, 0x8792a8, 0.45);
  private readonly rim = this.linesOn(this.navmesh, 0x56b4e9, 0.3);
  readonly grid = new THREE.GridHelper(200, 100, 0x39414f, 0x222833);
  readonly bounds = new THREE.Box3();

  private linesOn(parent: THREE.Mesh, color: number, opacity: number) {
    const material = new THREE.LineBasicMaterial({ color, opacity, transparent: true, ...this.clipping });
    const lines = new THREE.LineSegments(new THREE.BufferGeometry(), material);
    parent.add(lines);
    return lines;
  }

  load(bytes: ArrayBuffer): void {
    const solid = readTriangles(bytes, 0);
    const navmesh = readTriangles(bytes, solid.end);
    for (const object of [this.solid, this.navmesh, this.creases, this.rim]) {
      object.geometry.dispose();
    }
    this.solid.geometry = solid.geometry;
    this.creases.geometry = new THREE.EdgesGeometry(solid.geometry, 40);
    this.navmesh.geometry = navmesh.geometry;
    this.rim.geometry = new THREE.EdgesGeometry(navmesh.geometry, 80);
    this.navmesh.position.y = NAVMESH_LIFT;
    this.bounds.makeEmpty().expandByObject(this.solid);
    this.grid.visible = this.bounds.isEmpty();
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
