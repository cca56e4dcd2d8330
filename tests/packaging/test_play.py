"""examples/play, with scripted keys."""
import re
from typing import List

from outside import BUILD, ROOT, Outside, main

PLAY = BUILD / "examples/play/play"
INTO_VIEW = "288 Up\n60 Right\n"


class Play(Outside):
    def setUp(self) -> None:
        super().setUp()
        self.need(str(PLAY), "libsdl2-dev and libbox2d-dev")

    def play(self, script: str) -> List[str]:
        """What the guards said, and then how the game stands."""
        (self.folder / "keys.txt").write_text(script)
        return re.sub(r"[\d.]+ s: ", "", self.call(PLAY, "keys.txt", "end.bmp")).splitlines()

    def test_the_game_can_be_won_unseen(self) -> None:
        self.assertEqual(self.play((ROOT / "examples/play/clean_getaway.txt").read_text()), ["You got away."])

    def test_a_wall_hides_the_thief(self) -> None:
        self.assertEqual(self.play("100 Right\n3000\n"), ["Take the gold."])

    def test_a_thief_in_view_is_caught_and_can_start_again(self) -> None:
        self.assertEqual(self.play(INTO_VIEW + "300\n"), ["Who's there?", "Stop, thief!", "You were caught."])
        self.assertEqual(self.play(INTO_VIEW + "300\n1 R\n")[-1], "Take the gold.")

    def test_a_stone_or_running_brings_a_guard_round_the_wall(self) -> None:
        for noise in ("1 Right\n1 Space\n", "120 Right Left_Shift\n"):
            said = self.play(noise + "1500\n")
            self.assertEqual((said[0], said[-1]), ("What was that?", "You were caught."), noise)

    def test_tab_shows_each_guards_overlay_and_then_none(self) -> None:
        pictures = []
        for presses in range(4):
            self.play(INTO_VIEW + "1 Tab\n1\n" * presses + "2\n" * (3 - presses))
            pictures.append(hash((self.folder / "end.bmp").read_bytes()))
        self.assertEqual([pictures.index(picture) for picture in pictures], [0, 1, 2, 0])

    def test_a_faulty_script_is_refused_at_its_line(self) -> None:
        (self.folder / "keys.txt").write_text("# Fine.\n10 Up\n10 Sideways\n")
        self.assertIn("keys.txt:3", self.call(PLAY, "keys.txt", fails=True))


if __name__ == "__main__":
    main()
