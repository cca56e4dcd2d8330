import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { defineConfig, type Plugin } from 'vite';

const FONT = 'node_modules/@fontsource-variable/inter/';

/** The licence of each package that has a part in the page, as those licences ask. */
function licences(modules: string[]): string {
  const folders = new Set(modules.flatMap((id) => /node_modules\/(@[^/]+\/)?[^/]+\//.exec(id)?.[0] ?? []));
  const texts = [FONT, ...folders].sort().flatMap((folder) =>
    readdirSync(folder)
      .filter((name) => /^licen[cs]e/i.test(name))
      .map((name) => `${folder}\n\n${readFileSync(folder + name, 'utf8')}`),
  );
  return `<!--\n${texts.join('\n\n').replaceAll(/-{2,}/g, '-')}\n-->\n`;
}

/** Joins the build into one page that may load nothing else, and writes that as page.c for the command to embed. */
function embeddedPage(): Plugin {
  return {
    name: 'embedded-page',
    enforce: 'post',
    generateBundle(_, bundle) {
      const outputs = Object.values(bundle);
      const chunks = outputs.filter((output) => output.type === 'chunk');
      const script = chunks.map(({ code }) => code.replaceAll(/<(?=!--|\/script)/gi, '\\x3C')).join('');
      const style = outputs
        .map((output) => (output.type === 'asset' ? Buffer.from(output.source).toString() : ''))
        .join('');
      const policy = [
        `default-src 'none'; script-src 'sha256-${createHash('sha256').update(script).digest('base64')}'`,
        `style-src 'unsafe-inline'; font-src data:; img-src data:; connect-src 'self'; base-uri 'none'`,
      ].join('; ');
      const parts: Record<string, string> = {
        policy: `<meta http-equiv="Content-Security-Policy" content="${policy}" />`,
        style: `<style>${style}</style>`,
        script: `<script type="module">${script}</script>`,
        licences: licences(chunks.flatMap(({ moduleIds }) => moduleIds)),
      };
      const page = readFileSync('page.html', 'utf8').replaceAll(
        /<!-- (\w+) -->/g,
        (_, name: string) => parts[name] ?? '',
      );
      const bytes = Buffer.from(page)
        .join()
        .replaceAll(/.{1,110}(,|$)/g, '$&\n');
      const source = `#include <stddef.h>\nconst unsigned char studio_page[] = {\n${bytes}};\nconst size_t studio_page_size = sizeof studio_page;\n`;
      this.emitFile({ type: 'asset', fileName: 'page.c', source });
    },
  };
}

export default defineConfig({
  plugins: [embeddedPage()],
  esbuild: { legalComments: 'none' },
  build: {
    target: 'es2022',
    assetsInlineLimit: () => true,
    chunkSizeWarningLimit: 2000,
    cssCodeSplit: false,
    emptyOutDir: true,
    modulePreload: false,
    reportCompressedSize: false,
    rollupOptions: {
      input: 'src/main.tsx',
      // React Flow marks its modules for server-side frameworks, which means nothing here.
      onwarn: (warning, warn) => {
        if (warning.code !== 'MODULE_LEVEL_DIRECTIVE' && warning.code !== 'SOURCEMAP_ERROR') {
          warn(warning);
        }
      },
    },
  },
});
