// Draws a sketch over the level.
import * as THREE from 'three';
import { LineMaterial } from 'three/addons/lines/LineMaterial.js';
import { LineSegments2 } from 'three/addons/lines/LineSegments2.js';
import { LineSegmentsGeometry } from 'three/addons/lines/LineSegmentsGeometry.js';
import { Instances } from './instances';
import type { Sketch } from './sketch';

const SEE_THROUGH = { transparent: true, depthWrite: false };

function repeatColor(color: number, times: number): number[] {
  const rgb = new THREE.Color(color).toArray();
  return Array.from({ length: times }, () => rgb).flat();
}

export class Overlay extends THREE.Group {
  private readonly lines = new LineSegments2(
    new LineSegmentsGeometry(),
    new LineMaterial({ vertexColors: true, linewidth: 1.4, opacity: 0.85, depthTest: false, ...SEE_THROUGH }),
  );
  private readonly fills = new THREE.Mesh(
    new THREE.BufferGeometry(),
    new THREE.MeshBasicMaterial({ vertexColors: true, opacity: 0.1, side: THREE.DoubleSide, ...SEE_THROUGH }),
  );
  private readonly dots = new Instances(new THREE.IcosahedronGeometry(1, 1), new THREE.MeshBasicMaterial());
  private readonly bubbles = new Instances(
    new THREE.IcosahedronGeometry(1, 2),
    new THREE.MeshBasicMaterial({ opacity: 0.55, depthTest: false, ...SEE_THROUGH }),
  );

  constructor() {
    super();
    this.add(this.fills, this.lines, this.dots, this.bubbles);
  }

  show(sketch: Sketch): void {
    this.lines.visible = sketch.lines.length > 0;
    this.lines.geometry.dispose();
    this.lines.geometry = new LineSegmentsGeometry()
      .setPositions(sketch.lines.flatMap(({ from, to }) => [...from, ...to]))
      .setColors(sketch.lines.flatMap(({ color }) => repeatColor(color, 2)));

    const corners = sketch.triangles.flatMap((triangle) => triangle.corners.flat());
    const colors = sketch.triangles.flatMap(({ color }) => repeatColor(color, 3));
    this.fills.geometry.dispose();
    this.fills.geometry = new THREE.BufferGeometry()
      .setAttribute('position', new THREE.Float32BufferAttribute(corners, 3))
      .setAttribute('color', new THREE.Float32BufferAttribute(colors, 3));

    for (const kind of ['dots', 'bubbles'] as const) {
      this[kind].begin(sketch[kind].length);
      sketch[kind].forEach(({ position, color, radius }) => this[kind].put(position, color, radius));
    }
  }
}
