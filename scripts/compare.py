#!/usr/bin/env python3
"""Builds a commit, and holds what its program does against what the working tree's does.

Both programs run the same jobs on that commit's samples. All that they print and every file that they write must be
the same, byte for byte. Workbooks are compared part by part. The exit code is 1 if anything differs.
"""

import argparse
import difflib
import hashlib
import io
import os
import random
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from shlex import split

TOP = Path(__file__).resolve().parent.parent
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", TOP / "target"))
PRESETS = ["francesia", "squared", "portable-ecw", "combat-rating"]
WARS = ["fixtures", "politics", "map"]
COMMANDS = ["open", "new", "check", "adopt", "resolve", "play", "verify", "odds", "batch", "campaign", "report"]
# What a player might type over a cell, besides the words of another cell.
TYPED = ["", "", "0", "1", "3", "-1", "250", "50%", "yes", "no", "lost", "draw", "player", "b2", "Woods", "Nonesuch"]
CELL = re.compile(rb'<c r="([A-Z]+\d+)"( s="\d+")?[^>/]*>.*?</c>')
TEXT = re.compile(rb"<t(?: [^>]*)?>([^<]{1,24})</t>")
# The only thing in a new workbook that comes from the clock.
DATE = re.compile(rb"(<dcterms:(?:created|modified)[^>]*>)[^<]*")


@dataclass(frozen=True)
class Call:
    """The program's arguments, and what is typed at its prompts."""

    arguments: str
    typed: str = ""


@dataclass(frozen=True)
class Tinker:
    """Types over some cells of a workbook, as a player might between runs."""

    workbook: str
    seed: str


@dataclass(frozen=True)
class Job:
    """Steps that are taken in a folder of their own, which begins with a copy of each of `files`."""

    name: str
    steps: list[str | Call | Tinker]
    files: dict[str, Path] = field(default_factory=dict)


def battle_jobs(name: str, workbook: Path, seeds: int) -> Iterator[Job]:
    files = {"in.xlsx": workbook}
    for seed in range(1, seeds + 1):
        yield Job(f"fight/{name}/{seed}", [f"resolve in.xlsx -o out.xlsx --seed {seed} --csv csv --json"], files)
        yield Job(
            f"tinker/{name}/{seed}",
            [
                f"resolve in.xlsx --in-place --seed {seed} --turns 2",
                Tinker("in.xlsx", f"{name} {seed}"),
                "check in.xlsx",
                "verify in.xlsx",
                f"resolve in.xlsx -o out.xlsx --seed {seed} --turns 2",
            ],
            files,
        )
    yield Job(f"odds/{name}", ["odds in.xlsx --seed 1 --runs 60", "odds in.xlsx --seed 2 --runs 20 --json"], files)
    choices = random.Random(name).choices(["1", "1", "1", "2", "2", "3", "help", "back", "board", "nonsense"], k=80)
    play = Call("play in.xlsx -o out.xlsx --seed 1 --side both", "\n".join(["hint", *choices]))
    yield Job(f"play/{name}", [play, "verify out.xlsx --json"], files)


def write_up_jobs(name: str, workbook: Path, seeds: int) -> Iterator[Job]:
    styles = ["--format html", "--format markdown --voice plain --every-turn", "--format bbcode --voice dispatch"]
    for seed in range(1, seeds + 1):
        steps: list[str | Call | Tinker] = [
            f"resolve in.xlsx -o out.xlsx --seed {seed}",
            f"report out.xlsx -o post --runs 10 {styles[seed % len(styles)]}",
        ]
        yield Job(f"write-up/{name}/{seed}", steps, {"in.xlsx": workbook})


def reading_job(name: str, workbook: Path) -> Job:
    """For a workbook of any kind, sound or not. A campaign needs the files beside it."""
    own = f'"{workbook.name}"'
    if is_campaign(workbook):
        steps = [f"campaign {own} -o out.xlsx --seed 1 --battles 3 --csv csv", f"odds {own} --seed 1 --runs 3"]
        beside = [it for it in workbook.parent.iterdir() if it.is_dir() or it.suffix == ".xlsx"]
        return Job(f"read/{name}", list(steps), {it.name: it for it in beside})
    steps = [
        f"check {own} --json --map map.svg",
        f"verify {own}",
        f"adopt {own} -o adopted{workbook.suffix}",
        f"resolve {own} --seed 1 --turns 3",
    ]
    return Job(f"read/{name}", list(steps), {workbook.name: workbook})


def war_jobs(kind: str, seeds: int) -> Iterator[Job]:
    new = f"new war.xlsx --war {kind}"
    run = "campaign war.xlsx --in-place"
    for seed in range(1, seeds + 1):
        rules = f"--set preset={PRESETS[seed % len(PRESETS)]}" if seed > 1 else ""
        yield Job(f"war/{kind}/{seed}", [new, f"{run} --seed {seed} {rules} --csv csv", f"{run} --seed {seed} --json"])
    for seed in range(1, 10 * seeds + 1):
        begin = f"{run} --seed {seed} --battles {seed % 3} {'--set-up' if seed % 2 else ''}"
        go_on = f"{run} --seed {seed} --battles 2 --finish"
        yield Job(f"war-tinker/{kind}/{seed}", [new, begin, Tinker("war.xlsx", f"{kind} {seed}"), go_on])
        yield Job(f"war-design/{kind}/{seed}", [new, Tinker("war.xlsx", f"new {kind} {seed}"), begin])
    yield Job(f"war-odds/{kind}", [new, "odds war.xlsx --seed 1 --runs 20", "odds war.xlsx --seed 2 --runs 5 --json"])
    report = "report war.xlsx -o post --runs 5 --format markdown"
    yield Job(f"chronicle/{kind}", [new, f"{run} --seed 1 --battles 4", report])
    yield Job(f"war-player/{kind}", [new, f"{run} --seed 1 --commander Grayrock=player --json"])


def other_jobs(source: Path) -> Iterator[Job]:
    yield Job("help", ["--help", *(f"{command} --help" for command in COMMANDS)])
    for preset in PRESETS:
        new = f"new in.xlsx --preset {preset}"
        briefed = "resolve in.xlsx --in-place --seed 1 --commander Red=player"
        yield Job(f"new/{preset}", [new, f"new drawn.xlsx --preset {preset} --drawn"])
        yield Job(f"orders/{preset}", [new, briefed, Tinker("in.xlsx", preset), briefed])
        yield Job(f"expert/{preset}", [new, "resolve in.xlsx --seed 1 --turns 2 --commander Red=expert"])
        yield Job(f"random/{preset}", [new, "resolve in.xlsx --seed 1 --commander Red=random --commander Blue=defend"])
        yield Job(f"what-if/{preset}", [new, "odds in.xlsx --seed 1 --runs 20 --vary break_at=40,60 --csv odds.csv"])
    combat = 'odds --attacker "6 inf, 2 cav, gun, gen" --defender "4 inf, 2 light, gun" --seed 1'
    ways = ["", "--json", "--terrain woods --rounds all", "--fire", "--runs 500", "--vary return_fire=yes,no"]
    yield Job("combat", [f"{combat} {way}" for way in ways])
    batch = "batch boards -o fought --seed 1"
    boards = {"boards": source / "tests/boards"}
    yield Job("batch", [batch, f"{batch} --json", "batch boards -o fought --seed 2"], boards)


def all_jobs(source: Path, seeds: int, also: list[Path]) -> Iterator[Job]:
    yield from other_jobs(source)
    for kind in WARS:
        yield from war_jobs(kind, seeds)
    for workbook in sorted([*source.glob("battles/*.xlsx"), *source.glob("templates/*.xlsx")]):
        if not is_campaign(workbook):
            yield from battle_jobs(workbook.stem, workbook, 3 * seeds)
            yield from write_up_jobs(workbook.stem, workbook, seeds)
    for folder in [source / "tests", *also]:
        for workbook in sorted(folder.rglob("*.xl[st][xm]")):
            yield reading_job(str(workbook.relative_to(folder.parent)), workbook)


def is_campaign(workbook: Path) -> bool:
    if not zipfile.is_zipfile(workbook):
        return False
    with zipfile.ZipFile(workbook) as package:
        return "xl/workbook.xml" in package.namelist() and b'name="Armies"' in package.read("xl/workbook.xml")


def parts_of(workbook: Path) -> dict[str, bytes]:
    with zipfile.ZipFile(workbook) as package:
        return {name: package.read(name) for name in package.namelist()}


def tinker(workbook: Path, seed: str) -> None:
    dice = random.Random(seed)
    parts = parts_of(workbook)
    sheets = [name for name in sorted(parts) if name.startswith("xl/worksheets/sheet") and CELL.search(parts[name])]
    words = [word for name in ["xl/sharedStrings.xml", *sheets] for word in TEXT.findall(parts.get(name, b""))]
    for _ in range(dice.randint(1, 3)):
        sheet = dice.choice(sheets)
        xml = parts[sheet]
        cell = dice.choice(list(CELL.finditer(xml)))
        text = dice.choice([dice.choice(TYPED).encode(), dice.choice(words)])
        typed = b'<c r="%s"%s t="inlineStr"><is><t>%s</t></is></c>' % (cell[1], cell[2] or b"", text)
        parts[sheet] = xml[: cell.start()] + typed + xml[cell.end() :]
    with zipfile.ZipFile(workbook, "w") as package:
        for name, content in parts.items():
            package.writestr(zipfile.ZipInfo(name), content)


def outputs(program: Path, job: Job) -> dict[str, bytes]:
    """What each step printed, and each file that is there at the end."""
    found: dict[str, bytes] = {}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name, source in job.files.items():
            if source.is_dir():
                shutil.copytree(source, folder / name, copy_function=shutil.copyfile)
            else:
                shutil.copyfile(source, folder / name)
        for number, step in enumerate(job.steps, 1):
            if isinstance(step, Tinker):
                tinker(folder / step.workbook, step.seed)
                continue
            call = Call(step) if isinstance(step, str) else step
            arguments = [str(program), *split(call.arguments)]
            done = subprocess.run(arguments, cwd=folder, input=call.typed.encode(), capture_output=True, check=False)
            printed = b"exit code %d\n%s%s" % (done.returncode, done.stdout, done.stderr)
            found[f"step {number}, {call.arguments}"] = printed.replace(scratch.encode(), b".")
        for file in sorted(it for it in folder.rglob("*") if it.is_file()):
            name = str(file.relative_to(folder))
            if zipfile.is_zipfile(file):
                for part, content in parts_of(file).items():
                    found[f"{name}: {part}"] = DATE.sub(rb"\1", content)
            else:
                found[name] = file.read_bytes()
    return found


def digest(found: dict[str, bytes]) -> str:
    return hashlib.sha256(repr(sorted(found.items())).encode()).hexdigest()


def describe(old: bytes | None, new: bytes | None, most: int) -> str:
    if old is None or new is None:
        return "    only the working tree has it" if old is None else "    only the commit has it"
    old_lines = old.decode(errors="replace").replace("<c ", "\n<c ").splitlines()
    new_lines = new.decode(errors="replace").replace("<c ", "\n<c ").splitlines()
    changes = [it for it in difflib.unified_diff(old_lines, new_lines, n=0, lineterm="") if not it.startswith("@@")]
    return "\n".join(f"    {line[:200]!r}" for line in changes[2 : 2 + most])


def differences(job: Job, old_program: Path, new_program: Path, most: int) -> list[str]:
    new = outputs(new_program, job)
    # The commit is run again only if the working tree's outputs are not those that it gave before.
    memo = old_program.parent / "outputs" / hashlib.sha256(repr(job).encode()).hexdigest()
    if memo.exists() and memo.read_text() == digest(new):
        return []
    old = outputs(old_program, job)
    memo.parent.mkdir(exist_ok=True)
    memo.write_text(digest(old))
    names = [name for name in sorted(old.keys() | new.keys()) if old.get(name) != new.get(name)]
    return [f"{job.name}: {name}\n{describe(old.get(name), new.get(name), most)}" for name in names]


def build_commit(commit: str) -> Path:
    """Gives a folder that has the commit's `source` and its program. It is kept for the next comparison."""
    full = subprocess.check_output(["git", "rev-parse", "--verify", f"{commit}^{{commit}}"], cwd=TOP, text=True).strip()
    folder = TARGET / "compare" / full
    if not (folder / "boardless").exists():
        archive = subprocess.check_output(["git", "archive", full], cwd=TOP)
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder / "source", filter="data")
        # Cargo goes by the dates of files, so it could take one tree's program for another's.
        for file in folder.glob("source/src/*.rs"):
            file.touch()
        built = TARGET / "compare/build"
        build = ["cargo", "build", "--locked", "--release", "--target-dir", str(built)]
        subprocess.run(build, cwd=folder / "source", check=True)
        shutil.copy(built / "release/boardless", folder)
    return folder


def build_working_tree(profile: str) -> Path:
    subprocess.run(["cargo", "build", "--profile", profile], cwd=TOP, check=True)
    return TARGET / ("debug" if profile == "dev" else profile) / "boardless"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commit")
    parser.add_argument("--seeds", type=int, default=3, help="for each war and write-up; battles get more")
    parser.add_argument("--only", default="", metavar="PATTERN", help="run only the jobs whose names match")
    parser.add_argument("--also", type=Path, action="append", default=[], metavar="DIR", help="more workbooks to read")
    parser.add_argument("--profile", default="release", help="how to build the working tree; dev builds sooner")
    parser.add_argument("--program", type=Path, help="compare this program, and do not build the working tree")
    parser.add_argument("--lines", type=int, default=6, help="how much to show of each difference")
    options = parser.parse_args()

    old = build_commit(options.commit)
    new_program = (options.program or build_working_tree(options.profile)).resolve()
    jobs = list(all_jobs(old / "source", options.seeds, [folder.resolve() for folder in options.also]))
    jobs = [job for job in jobs if re.search(options.only, job.name)]
    if not jobs:
        parser.error(f"no job's name matches {options.only}")
    differing = 0
    with ThreadPoolExecutor(os.cpu_count()) as threads:
        for found in threads.map(lambda job: differences(job, old / "boardless", new_program, options.lines), jobs):
            if found:
                differing += 1
                print("\n".join(found), flush=True)
    print(f"{differing} of {len(jobs)} jobs differ.")
    return 1 if differing else 0


if __name__ == "__main__":
    sys.exit(main())
