from types import SimpleNamespace

from exports import pacing


def test_a_download_rests_only_just_after_somebody_elses_request(monkeypatch):
    now, rests = [0.0], []
    monkeypatch.setattr(pacing, "time", SimpleNamespace(monotonic=lambda: now[0], sleep=rests.append))

    def pieces():
        for number in range(9):
            if number == 3:
                pacing.note_request()
            now[0] += 0.125
            yield bytes([number])

    pacing.note_request()  # Its own.
    assert b"".join(pacing.paced(pieces())) == bytes(range(9))
    assert rests == [pacing.REST * 0.125]
