// The entities, as pawns that show their team and facing.
import * as THREE from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import type { Entity, Vec3 } from '../api/protocol';
import { teamColor, WHITE } from '../ui/colors';
import { Instances } from './instances';

export interface Pawn {
  entity: Entity;
  position: Vec3;
  yaw: number;
}

/** Above this many, pawns are drawn with a handful of triangles each. */
const MAX_DETAILED = 200;

/** A game may give its entities no size at all. */
export function pawnSize({ radius, height }: Entity) {
  return { radius: Math.max(radius, 0.3), height: Math.max(height, 0.6) };
}

function detailedPawn(): THREE.BufferGeometry {
  const outline = [1, 0, 1, 0.06, 0.55, 0.6, 0.3, 0.66, 0.62, 0.74, 0.7, 0.84, 0.5, 0.95, 0, 1];
  const points = outline.flatMap((x, index) => (index % 2 ? [] : [new THREE.Vector2(x, outline[index + 1])]));
  const pointer = new THREE.ConeGeometry(0.8, 1.1, 4)
    .rotateX(Math.PI / 2)
    .scale(1, 0.04, 1)
    .translate(0, 0.04, 1.5);
  return mergeGeometries([new THREE.LatheGeometry(points, 16), pointer]);
}

/** A three-sided spike that leans the way it faces. */
function plainPawn(): THREE.BufferGeometry {
  return new THREE.ConeGeometry(1.2, 1, 3, 1, true).translate(0, 0.5, 0).scale(0.9, 1, 1.3);
}

export class Crowd extends THREE.Group {
  private readonly detailed = new Instances(detailedPawn(), new THREE.MeshLambertMaterial());
  private readonly plain = new Instances(plainPawn(), new THREE.MeshLambertMaterial());
  private readonly rings = new Instances(
    new THREE.RingGeometry(2.3, 2.6, 40).rotateX(-Math.PI / 2).translate(0, 0.06, 0),
    new THREE.MeshBasicMaterial({ depthTest: false, transparent: true }),
  );

  constructor() {
    super();
    this.add(this.detailed, this.plain, this.rings);
  }

  show(pawns: Pawn[], selected: Pawn | undefined): void {
    this.detailed.begin(MAX_DETAILED);
    this.plain.begin(pawns.length);
    this.rings.begin(1);
    for (const pawn of pawns) {
      const { radius, height } = pawnSize(pawn.entity);
      const instances = pawns.length <= MAX_DETAILED || pawn === selected ? this.detailed : this.plain;
      instances.put(pawn.position, teamColor(pawn.entity.team), radius, height, pawn.yaw);
    }
    if (selected) {
      this.rings.put(selected.position, WHITE, pawnSize(selected.entity).radius, 1);
    }
  }
}
