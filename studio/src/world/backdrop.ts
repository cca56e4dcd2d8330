// The level holds still while the agents move, so it is drawn once for each view and then copied, depth and all.
import * as THREE from 'three';

const VERTEX = `
varying vec2 at;
void main() {
  at = uv;
  gl_Position = vec4(position.xy, 0.0, 1.0);
}`;

const FRAGMENT = `
uniform sampler2D colors;
uniform sampler2D depths;
varying vec2 at;
void main() {
  gl_FragColor = vec4(texture2D(colors, at).rgb, 1.0);
  gl_FragDepth = texture2D(depths, at).r;
  #include <colorspace_fragment>
}`;

export class Backdrop {
  readonly scene = new THREE.Scene();
  /** Put this in the scene that is drawn over it. */
  readonly copy: THREE.Mesh;
  isStale = true;
  private readonly target: THREE.WebGLRenderTarget;

  constructor(samples: number) {
    const depthTexture = new THREE.DepthTexture(1, 1);
    const filter = { minFilter: THREE.NearestFilter, magFilter: THREE.NearestFilter };
    this.target = new THREE.WebGLRenderTarget(1, 1, {
      samples,
      depthTexture,
      colorSpace: THREE.SRGBColorSpace,
      ...filter,
    });
    const material = new THREE.ShaderMaterial({
      uniforms: { colors: { value: this.target.texture }, depths: { value: depthTexture } },
      vertexShader: VERTEX,
      fragmentShader: FRAGMENT,
      depthFunc: THREE.AlwaysDepth,
    });
    this.copy = new THREE.Mesh(new THREE.PlaneGeometry(2, 2), material);
    this.copy.frustumCulled = false;
    this.copy.renderOrder = -1;
  }

  refresh(renderer: THREE.WebGLRenderer, camera: THREE.Camera): void {
    if (this.isStale) {
      const { x, y } = renderer.getDrawingBufferSize(new THREE.Vector2());
      this.isStale = false;
      this.target.setSize(x, y);
      renderer.setRenderTarget(this.target);
      renderer.render(this.scene, camera);
      renderer.setRenderTarget(null);
    }
  }

  dispose(): void {
    this.target.dispose();
  }
}
