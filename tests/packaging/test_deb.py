"""The .deb, unpacked in place of being installed, which would take root."""
import os
import subprocess
import urllib.request

from outside import BUILD, Outside, main

WITS = "root/usr/bin/wits"


class Deb(Outside):
    def test_its_command_starts_a_game_and_serves_the_studio(self) -> None:
        self.need("dpkg-shlibdeps", "dpkg-dev")
        self.call("cpack", "--config", BUILD / "CPackConfig.cmake", "-GDEB", "-B.")
        package = next(self.folder.glob("wits_*.deb"))
        self.assertIn("libyaml", self.call("dpkg-deb", "--field", package, "Depends"))
        self.call("dpkg-deb", "--extract", package, "root")
        self.call(WITS, "new", "game")
        self.call(WITS, "test", "game", XDG_CACHE_HOME=str(self.folder))

        if not (BUILD / "cli/page").is_dir():
            self.skipTest("needs the studio")
        with subprocess.Popen([WITS, "studio", "game/scenes/patrol.yaml", "--no-open"], cwd=self.folder, text=True,
                              stdout=subprocess.PIPE, env={**os.environ, "XDG_CACHE_HOME": str(self.folder)}) as studio:
            try:
                assert studio.stdout
                browser = urllib.request.build_opener(urllib.request.ProxyHandler({}),
                                                      urllib.request.HTTPCookieProcessor())
                with browser.open(studio.stdout.readline().strip()) as page:
                    self.assertIn(b"wits studio", page.read())
            finally:
                studio.terminate()


if __name__ == "__main__":
    main()
