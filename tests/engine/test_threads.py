import joblib
import pytest

from cardsim.engine.threads import granted_cores


@pytest.mark.parametrize(("slurm", "cores"), [("3", 3), ("99", 8), ("", 8), ("0", 8), ("2(x4)", 8)])
def test_slurm_may_grant_fewer_cores_than_the_machine_has(monkeypatch, slurm, cores):
    monkeypatch.setattr(joblib, "cpu_count", lambda: 8)
    monkeypatch.setenv("SLURM_CPUS_PER_TASK", slurm)
    assert granted_cores() == cores
