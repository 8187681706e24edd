"""Each fault is caused for real, in a process of its own."""

import os
import resource
import shutil
import signal
import subprocess
import sys
import time

import pytest

import hrml
from hrml.experiment.folder import open_folder

QUICK = ["model=logistic_regression", "compare=[]", "dataset.rows=300"]
LONG = ["model=bagged_trees", "compare=[random_forest]", "dataset.rows=3000"]


def start(out, settings, *options, **how):
    command = [
        sys.executable,
        "-m",
        "hrml",
        "train",
        "demo",
        "--out",
        out,
        *options,
        *(f"--set={s}" for s in settings),
    ]
    return subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        **how,
    )


def wait_for_tasks(process, out, count=2):
    while len(done := list(out.glob(".hrml/tasks/*/strict*.zip"))) < count:
        assert process.poll() is None, process.communicate()
        time.sleep(0.01)
    return done


def contents(out):
    return {
        path.relative_to(out): path.read_bytes()
        for path in out.rglob("*")
        if path.is_file() and ".hrml" not in path.parts
    }


@pytest.fixture(scope="module")
def good_run(tmp_path_factory):
    out = tmp_path_factory.mktemp("good")
    hrml.train(hrml.load_config("demo", QUICK), out, jobs=1)
    return out


@pytest.fixture
def out(good_run, tmp_path):
    return shutil.copytree(good_run, tmp_path / "run")


def test_ctrl_c_keeps_the_last_good_run(out, good_run):
    process = start(
        out, LONG, "--jobs=2", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    )
    wait_for_tasks(process, out)
    os.killpg(process.pid, signal.SIGINT)
    said = process.communicate(timeout=60)[1]
    assert process.returncode != 0
    assert "Traceback" not in said
    assert contents(out) == contents(good_run)


def test_a_killed_run_keeps_the_last_good_one_and_resumes_to_the_same_figures(
    out, good_run, tmp_path
):
    process = start(out, LONG, "--jobs=2")
    done = wait_for_tasks(process, out)
    process.kill()
    process.communicate(timeout=60)  # Returns only once the workers have ended too.
    assert contents(out) == contents(good_run)

    steps, config = [], hrml.load_config("demo", LONG)
    hrml.train(
        config, out, jobs=2, progress=lambda label, finished, total: steps.append((label, finished))
    )
    assert next(finished for label, finished in steps if label.startswith("Training")) >= len(done)
    hrml.train(config, tmp_path / "serial", jobs=1)
    for name in ("metrics.csv", "ranked.csv", "model.hrml"):
        assert (out / name).read_bytes() == (tmp_path / "serial" / name).read_bytes()


def test_a_write_that_the_system_refuses_keeps_the_last_good_run(out, good_run):
    process = start(
        out,
        [*QUICK, "seed=1"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (60_000, 60_000)),
    )
    said = process.communicate()[1]
    assert process.returncode == 1
    assert "File too large" in said and "Traceback" not in said
    assert contents(out) == contents(good_run)


def test_a_full_disk_keeps_the_last_good_run(good_run, tmp_path, hrml_cli):
    (disk := tmp_path / "disk").mkdir()
    if subprocess.run(
        ["mount", "-t", "tmpfs", "-o", "size=2m", "tmpfs", disk], capture_output=True
    ).returncode:
        pytest.skip("this user cannot mount a small disk")
    try:
        out = shutil.copytree(good_run, disk / "run")
        (disk / "filler").write_bytes(bytes(shutil.disk_usage(disk).free - 300_000))
        said = hrml_cli(
            "train", "demo", "--out", out, *(f"--set={s}" for s in [*QUICK, "seed=1"]), status=1
        ).err
        assert "No space left on device" in said
        assert contents(out) == contents(good_run)
    finally:
        subprocess.run(["umount", "--lazy", disk], check=True)


def test_a_second_run_into_one_folder_is_refused(tmp_path):
    process = start(tmp_path, LONG, "--jobs=1")
    wait_for_tasks(process, tmp_path, 1)
    process.send_signal(signal.SIGSTOP)
    try:
        with pytest.raises(hrml.HrmlError, match="Another hrml command is using"):
            hrml.train(hrml.load_config("demo", QUICK), tmp_path)
    finally:
        process.send_signal(signal.SIGCONT)
    process.communicate()
    assert process.returncode == 0
    assert hrml.load_model(tmp_path / "model.hrml").name == "bagged_trees"


KILLED_WHILE_MOVING = """
import os, sys
from pathlib import Path
from hrml.experiment.folder import open_folder
def kill_before_b(event, arguments):
    if event == "os.rename" and Path(arguments[1]).name == "b":
        os.kill(os.getpid(), 9)
sys.addaudithook(kill_before_b)
with open_folder(Path(sys.argv[1])) as folder:
    folder.publish({"a": b"new", "b": b"new"}, outdates=lambda name: True)
"""


def test_a_change_killed_between_two_renames_is_finished_by_the_next_command(tmp_path):
    with open_folder(tmp_path) as folder:
        folder.publish({"a": b"old", "b": b"old", "c": b"old"})
    assert subprocess.run([sys.executable, "-c", KILLED_WHILE_MOVING, tmp_path]).returncode == -9
    with open_folder(tmp_path) as folder:
        assert {path.name: path.read_bytes() for path in tmp_path.glob("[abc]")} == {
            "a": b"new",
            "b": b"new",
        }
        assert folder.is_ours("b")
