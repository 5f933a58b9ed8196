"""The README and docs/ against the product.

A tutorial is followed block by block, in a scratch folder:

    sh      Each line is run. It must exit with 0, or with N if it ends in `# exits with N`.
    text    The last command printed these lines, in this order. Numbers may differ, and words be added.
    diff    Changes the last file that the text above it names. Any other block is saved as that file.

At the end, every file that its text names must exist. The build under test stands in for "Set up".
The other pages are not run: what they name must exist, and their specs and runs must pass --dry-run.
"""

import functools
import json
import os
import re
import shlex
import shutil
import subprocess
from collections import namedtuple
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).resolve().parents[2]
PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").rglob("*.md"))]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.M | re.S)
Block = namedtuple("Block", "language body above")

pytestmark = pytest.mark.skipif("ASAN_OPTIONS" in os.environ, reason="the sanitizers add only time here")


def blocks(page):
    text = page.read_text()
    return [Block(*found.groups(), FENCE.sub("", text[: found.start()])) for found in FENCE.finditer(text)]


def prose(page):
    return FENCE.sub("", page.read_text())


def spans(text):
    return [span.replace("\n", " ").replace("\\|", "|") for span in re.findall(r"`([^`]+)`", text)]


def files_named(text):
    return [span for span in spans(text) if re.fullmatch(r"[\w/-]+(\.[a-z]{1,4}|/)", span)]


def speedlab(*arguments, **options):
    return subprocess.run(["speedlab", *arguments], capture_output=True, text=True, **options)


# ---- The tutorials ----

# One short round in place of up to 18, so that a busy machine does not make the test longer.
BRIEFLY_IN_SH = """speedlab() {
    case $1 in run | time) set -- "$@" --set rounds=1 --set iterations=6 ;; esac
    command speedlab "$@"
}
python3() {
    command python3 -c 'import functools, runpy, speedlab, sys
speedlab.bench = functools.partial(speedlab.bench, rounds=1, iterations=6)
runpy.run_path(sys.argv[1], run_name="__main__")' "$@"
}
"""


def run_line(line):
    done = subprocess.run(
        ["sh", "-c", BRIEFLY_IN_SH + line], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    promised = re.search(r"# exits with (\d+)$", line)
    assert done.returncode == (int(promised[1]) if promised else 0), f"{line}\n{done.stdout}"
    return done.stdout


def words(line):
    """All but the numbers and their units. A number that starts a line, as a size does, stays."""
    without_numbers = re.sub(r"(?<=[ (])-?\d[\d.e+-]*( ?(ns|µs|ms|s)\b)?|\([\w/]*s\)", " ", line)
    return re.findall(r"[\w/]+", without_numbers)


def holds_in_order(wanted, given, matches=str.__eq__):
    rest = iter(given)
    return all(any(matches(one, other) for other in rest) for one in wanted)


def expect_printed(shown, printed):
    def same_line(one, other):
        return holds_in_order(words(one), words(other))

    lines = [line for line in shown.splitlines() if words(line)]
    assert lines and holds_in_order(lines, printed.splitlines(), same_line), f"{shown}\nis not in\n{printed}"


def apply_diff(diff, path):
    old, new = ("".join(line[1:] for line in diff.splitlines(True) if line[0] != other) for other in "+-")
    text = path.read_text()
    assert text.count(old) == 1
    path.write_text(text.replace(old, new))


@pytest.mark.parametrize("name", [page.stem for page in PAGES if page.parent.name == "tutorials"])
def test_a_tutorial_does_what_it_says(name, monkeypatch):
    page = CHECKOUT / f"docs/tutorials/{name}.md"
    for module in ("cloudpickle", "pandas") if name == "python" else ():
        pytest.importorskip(module)
    if not shutil.which("gnuplot"):
        pytest.skip("there is no gnuplot")
    monkeypatch.setenv("OMP_WAIT_POLICY", "passive")  # idle threads would spin on a busy machine
    printed = ""
    for language, body, above in blocks(page):
        if language == "sh":
            if re.findall(r"^## (.*)", above, re.M)[-1] != "Set up":
                *_, printed = map(run_line, body.splitlines())
        elif language == "text":
            expect_printed(body, printed)
        elif language == "diff":
            apply_diff(body, Path(files_named(above)[-1]))
        else:
            Path(files_named(above)[-1]).write_text(body)
    promised = files_named(prose(page))
    assert promised and not [path for path in promised if not (os.path.exists(path) and os.path.getsize(path))]


# ---- Every page ----


def each(find):
    """What `find` yields for each page, with the page's name."""
    found = [(str(page.relative_to(CHECKOUT)), item) for page in PAGES for item in find(page)]
    assert found
    return found


def links(page):
    for target in re.findall(r'(?:\]\(|src=")([^)"]+)', re.sub(r"`[^`]*`", "", prose(page))):
        if "://" not in target:
            path, _, anchor = target.partition("#")
            yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_links_lead_to_files_and_headings():
    broken = {
        f"{page}: {path.name}#{anchor}"
        for page, (path, anchor) in each(links)
        if not path.exists() or (anchor and anchor not in anchors(path))
    }
    assert not broken


def test_the_readme_links_to_every_page():
    assert not set(PAGES[1:]) - {path for path, _ in links(PAGES[0])}


def code(page):
    """Its lines of shell, and what its text has in backquotes."""
    scripts = [block.body.replace("\\\n", "") for block in blocks(page) if block.language in ("sh", "yaml")]
    return "".join(scripts).splitlines() + spans(prose(page))


def calls_of(program):
    """Finds the arguments of each call, up to a comment, a pipe or the like."""

    def find(page):
        for line in code(page):
            for call in re.findall(
                rf"(?:^|(?<=[ (]))(?:\./)?{program} ((?:'[^']*'|\"[^\"]*\"|[^#&|>;)'\"])+)", line
            ):
                yield shlex.split(call)

    return find


def test_paths_in_the_source_tree_exist():
    def paths(page):
        folders = "algos|bench|docs|examples|experiments|harness|mk|packaging|plots|scripts|tests"
        return re.findall(rf"(?<!\S)(?:{folders})/[a-z][a-z0-9_./-]*(?!\S)", "\n".join(code(page)))

    assert not [(page, path) for page, path in each(paths) if not (CHECKOUT / path).exists()]


def test_targets_of_make_exist():
    rules = "".join(path.read_text() for path in [CHECKOUT / "Makefile", *CHECKOUT.glob("mk/**/*.mk")])
    targets = " ".join(re.findall(r"^[a-z][a-z -]*(?=:)|^BENCHMARKS := .*", rules, re.M)).split()
    assert not [
        (page, word)
        for page, arguments in each(calls_of("make"))
        for word in arguments
        if re.fullmatch(r"[a-z][a-z-]*", word) and word not in targets
    ]


@functools.cache
def options_by_command():
    commands = re.findall(r"^  ([a-z]+)  +[A-Z]", speedlab("--help").stdout, re.M)
    return {
        name: re.findall(r"^  (?:-o, )?(--[a-z-]+)", speedlab(name, "--help").stdout, re.M) for name in commands
    }


def test_commands_and_their_options_exist():
    options = options_by_command()
    for page, (command, *arguments) in each(calls_of("speedlab")):
        if command not in ("COMMAND", "--help", "--version"):
            used = {word.partition("=")[0] for word in arguments if re.match(r"--\w", word)}
            assert command in options and used <= {"--help", *options[command]}, (page, command, arguments)


def test_the_manual_has_every_command_option_and_key():
    def named_in(*pages):
        return set(
            re.findall(r"[\w-]+", " ".join(spans("".join(prose(CHECKOUT / "docs" / page) for page in pages))))
        )

    layout_keys = {"--" + key.replace("_", "-") for key in named_in("tables-and-charts.md")}
    options = options_by_command()
    missing = (
        {*options, *sum(options.values(), [])} - named_in("commands.md", "tables-and-charts.md") - layout_keys
    )
    assert not missing
    keys = re.findall(r"^  ([a-z_]+) ", speedlab("run", "--help").stdout.partition("Examples:")[0], re.M)
    assert keys and not set(keys) - named_in("specs.md", "programs.md")


@pytest.fixture
def dry_run(monkeypatch):
    """Plans without mpirun and OpenCL, which are slow to ask. Their cases are still read, and then skipped."""
    monkeypatch.setenv("PATH", os.path.dirname(shutil.which("speedlab")))
    monkeypatch.setenv("OCL_ICD_VENDORS", os.getcwd())

    def expect_accepted(page, *arguments, **options):
        done = speedlab(*arguments, "--dry-run", **options)
        assert done.returncode in (0, 1) and " case" in done.stdout, (page, arguments, done.stderr)

    return expect_accepted


def test_specs_are_accepted(dry_run):
    def objects(page):
        if page.parent.name != "tutorials":
            yield from (json.loads(block.body) for block in blocks(page) if block.language == "json")

    known = json.loads(speedlab("generate", "schema").stdout)["properties"]
    for page, spec in each(objects):
        assert set(spec) <= set(known), (page, spec)
        needs_other_files = {"sources", "hostfile", "revisions"} & set(spec)
        if {"algorithm", "command"} & set(spec) and not needs_other_files:
            dry_run(page, "run", "-", input=json.dumps(spec))


def test_runs_of_built_in_algorithms_are_accepted(dry_run):
    def runs(page):
        for call in calls_of("speedlab")(page) if page.parent.name != "tutorials" else ():
            is_built_in = len(call) > 2 and (CHECKOUT / "algos" / call[1]).is_dir()
            if is_built_in and call[0] in ("run", "profile") and "inputs=" not in str(call):
                yield call

    for page, call in each(runs):
        dry_run(page, *call)
