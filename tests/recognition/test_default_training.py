from dataclasses import replace

import numpy as np
import pytest
import torch

from capture.errors import MovecueError
from capture.figure.routines import ROUTINES, perform
from capture.skeleton import Body, mirror
from recognition.features import Features
from recognition.labelling.takes import find_takes
from recognition.limbs import directions
from recognition.model import load_model
from recognition.moves import MOVES
from recognition.training.models.causal_pgt import CausalPGT
from recognition.training.moves import bones, corpus, run
from recognition.training.moves.batches import Batches
from recognition.training.moves.clips import load_clips, save_clips
from recognition.training.moves.fitting import Labeller, Schedule, fit
from recognition.training.moves.styles import restyled


@pytest.fixture(scope="module")
def performances():
    return list(corpus.acted(81, np.random.default_rng(0)))


def tiny():
    return CausalPGT(part_width=8, width=8)


def test_bones_keep_all_that_the_features_read():
    joints = perform(ROUTINES["throw"])
    np.testing.assert_allclose(
        directions(bones.to_joints(bones.to_bones(joints))), directions(joints), atol=1e-4
    )
    np.testing.assert_allclose(
        bones.mirror(bones.to_bones(joints)), bones.to_bones(mirror(joints)), atol=1e-5
    )


def test_clips_survive_saving(performances, tmp_path):
    clips = [performance.clip() for performance in performances]
    save_clips(tmp_path / "clips.npz", clips)
    for saved, clip in zip(load_clips(tmp_path / "clips.npz"), clips, strict=True):
        np.testing.assert_allclose(saved.bones, clip.bones, atol=6e-4)
        assert (saved.kind, saved.motion) == (clip.kind, clip.motion)


def test_streams_are_finite_and_hold_every_move(performances):
    clips = [performance.clip() for performance in corpus.acted(270, np.random.default_rng(0))]
    clips += corpus.drawn(performances[4:5], np.random.default_rng(0))
    features, answers, _ = next(iter(Batches(clips, 256, acted_share=0.5)))
    assert features.isfinite().all()
    assert (answers == 1).any(dim=1).any(dim=0).tolist() == [True] * len(MOVES)


@pytest.mark.parametrize("seed", range(5))
def test_another_style_changes_the_lifted_arm_and_leaves_the_hanging_one(seed):
    usual = bones.to_bones(perform(ROUTINES["swipe_left"]))
    other = restyled(usual.copy(), "swipe", np.random.default_rng(seed))
    change = bones.lengths(other - usual)
    assert change[:, bones.EACH_ARM[0]].max() < 0.03 < change[:, bones.EACH_ARM[1]].max() < 0.2
    np.testing.assert_allclose(*(bones.lengths(each[:, bones.ARMS]) for each in (usual, other)), atol=1e-4)


def test_a_checkpoint_of_another_release_is_refused(performances, tmp_path):
    torch.save({"step": 1}, tmp_path / "old.ckpt")
    batches = Batches([replace(performances[0].clip(), person="someone")], 4, 0.5)
    with pytest.raises(MovecueError, match="another release"):
        fit(tiny(), batches, Schedule(), tmp_path / "old.ckpt")


def test_a_run_resumes_and_its_model_steps_as_torch_does(performances, tmp_path, monkeypatch):
    monkeypatch.setattr(run, "ACTED", 27)
    save_clips(tmp_path / "recorded.npz", [performance.clip() for performance in performances])
    save_clips(tmp_path / "drawn.npz", [performances[0].clip(performances[0].joints)])
    monkeypatch.setattr(run, "model_file", lambda *_: (_ for _ in ()).throw(KeyboardInterrupt))
    with pytest.raises(KeyboardInterrupt):
        run.train(None, tmp_path, Schedule(steps=2, streams=4, workers=0), 1, tiny)
    monkeypatch.undo()
    monkeypatch.setattr(run, "ACTED", 27)
    model = load_model(run.train(None, tmp_path, Schedule(steps=3, streams=4, workers=0), 1, tiny))
    state = torch.load(tmp_path / "default-fold-1.ckpt")
    assert state["network"]["encoder.input_norm.num_batches_tracked"] == 3
    assert "utd-2" in model.info.held_out

    network = Labeller(tiny(), len(state["network"]["motions.bias"])).eval()
    network.load_state_dict(state["network"])
    joints, confidence = perform(ROUTINES["run"])[:128], np.ones((128, 25), np.float32)
    whole = network(torch.from_numpy(Features(30)(joints[:, None], confidence[:, None])).transpose(0, 1))[0]
    score = model.scorer()
    steps = [score(Body(*step)).values for step in zip(joints, confidence, strict=True)]
    np.testing.assert_allclose(steps, whole[0].sigmoid().detach(), rtol=1e-3)


def test_the_takes_kept_for_scoring_are_the_sixty_of_subjects_4_6_and_8(data):
    kept = [take for take in find_takes(data, "precog", "kinder-gator", "utd-mhad") if take.kept_for_scoring]
    assert len(kept) == 60
    assert {take.person for take in kept} == {"utd-4", "utd-6", "utd-8"}
