// The pointing test: whether a model hits what it sees. It touches no app, and needs no helper.
import { randomInt } from "node:crypto";
import { Failure } from "../../errors.ts";
import type { Point } from "../../helper/shapes.ts";
import { drawnArea, drawnScreens, paintScreen, type DrawnScreen, type Icon } from "../../view/drawn-screens.ts";
import { Framing, type Size } from "../../view/framing.ts";
import { contains } from "../../view/rectangles.ts";
import type { Reply } from "../reply.ts";
import { blank, encoded } from "./picture.ts";

const [targetsPerScreen, hitsNeeded] = [2, 5];

interface Question {
  screen: DrawnScreen;
  target: Icon;
  answer?: Point;
}

export class PointingTest {
  passed = false;
  private questions: Question[] = [];

  /** Without an answer, it starts afresh. */
  async next(answer: Point | undefined, room: Size, grid: boolean): Promise<Reply> {
    const framing = new Framing(drawnArea, room, grid);
    const unanswered = (): Question | undefined => this.questions.find((question) => !question.answer);
    const asked = unanswered();
    if (!answer) {
      this.questions = drawnScreens(randomInt).flatMap((screen) =>
        screen.icons.slice(0, targetsPerScreen).map((target) => ({ screen, target })),
      );
    } else if (asked) {
      asked.answer = answer;
    } else {
      throw new Failure("invalid_argument", "No pointing test is under way", {
        next: "Start one without a coordinate.",
      });
    }
    const question = unanswered();
    if (!question) return { lines: [this.verdict(framing, new Framing(drawnArea, room, !grid))] };
    const raster = await blank(framing, question.screen.ground);
    paintScreen(raster, framing, question.screen);
    const picture = encoded(raster);
    return {
      lines: [
        `Target ${this.questions.indexOf(question) + 1} of ${this.questions.length}: the ${question.target.name}.`,
        `This screen is only drawn. The image is ${picture.caption}; ${framing.units}.`,
        "Send pointing_test with the target's coordinate.",
      ],
      pictures: [picture],
    };
  }

  private verdict(framing: Framing, otherUnits: Framing): string {
    const hitsIn = (units: Framing): number =>
      this.questions.filter(({ target, answer }) => answer && contains(units.boxOf(target.button), answer)).length;
    const hits = hitsIn(framing);
    this.passed = hits >= hitsNeeded;
    const score = `${hits} of ${this.questions.length} targets were hit`;
    if (this.passed) return `Passed: ${score}. A call can now hold several actions.`;
    const setting = `"screenCoordinates": "${otherUnits.grid ? "grid" : "pixels"}"`;
    const advice =
      hitsIn(otherUnits) >= hitsNeeded
        ? `Your answers fit other units: ask the person to set ${setting} for this provider.`
        : "Prefer the tools that target by name.";
    return `Not passed: ${score}, and it takes ${hitsNeeded}. ${advice}`;
  }
}
