import io
import json
import subprocess
import tarfile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from fstgate import Translator
from fstgate.errors import InputError
from fstgate.files.text import sha256
from fstgate.packs import deb as debs
from fstgate.packs.catalog import BUILT_IN, added_analyzer, find_pack, installed
from tests import needs
from tests.packs.parts import INDEX, apertium, build_deb, publish, repack

pytestmark = pytest.mark.usefixtures("bare_system")

STARTER = {role: BUILT_IN / f"crk/starter/{role}.hfstol" for role in ("analyzer", "generator")}
NIGHTLY = "0.2.0+g4278~e1f96fea-1~sid1"


def giella_crk(folder, files, version=NIGHTLY):
    layout = {
        f"usr/share/giella/crk/crk-strict-{role}-giellaltbuild.hfstol": path
        for role, path in files.items()
    }
    layout["usr/share/giella/crk/crk-relaxed-analyzer-giellaltbuild.hfstol"] = STARTER["analyzer"]
    return build_deb(folder, "giella-crk", version, layout, "gzip")


@pytest.mark.parametrize(("compression", "ending"), [("xz", ".xz"), ("gzip", ".gz"), ("zstd", "")])
def test_a_package_is_found_through_the_index(run, mirror, tmp_path, home, compression, ending):
    other = build_deb(tmp_path, "apertium-isl-eng-extra", "1", {"x": STARTER["analyzer"]})
    deb = repack(tmp_path, "apertium-isl-eng", compression)
    publish(mirror.root, deb, other, ending=ending)
    assert "pack install isl" in run("check", "--lang", "is", "hestur", status=2).err
    done = run("pack", "install", "is", "--mirror", mirror.url)
    assert "GPL-3.0" in done.out
    assert deb.name in done.err
    run("check", "--lang", "is", "hestur")
    analyzer = installed(find_pack("isl"), "analyzer")
    assert analyzer.sha256 == sha256(apertium("apertium-isl-eng", "isl-eng.automorf.bin"))
    assert (analyzer.licence, analyzer.version) == ("GPL-3.0-only", "1.0-1")
    assert analyzer.url.startswith(mirror.url)
    # The package's only generator writes English.
    assert {path.name for path in (home / "packs/isl").iterdir()} == {
        "installed.json",
        "isl-eng.automorf.bin",
    }


def test_todays_cree_build_joins_the_pinned_one(run, mirror, tmp_path, home, altlab):
    pinned = ("pack", "install", "crk", "--from", altlab["analyzer"].parent)
    today = ("pack", "install", "crk", "--build", "giellalt", "--mirror", mirror.url)
    both = ("check", "--no-gaps", "namôya sâkinêw")  # each lacks one of these
    newer = {"analyzer": needs.crk("crk-2026-analyzer.foma")}
    run(*pinned)
    for version, files in (("0.1", STARTER), (NIGHTLY, newer)):
        run(*both, status=1)
        publish(mirror.root, giella_crk(tmp_path, files, version))
        assert "AGPL-3.0" in run(*today).out
        added = added_analyzer(find_pack("crk"))
        assert (added.version, sha256(added.path)) == (version, sha256(files["analyzer"]))
        assert len(list(home.glob("packs/crk/*.hfstol"))) == 3
    run(*both)
    assert run("check", "--fix", "asic").out == "asici\n"
    assert NIGHTLY in run("pack", "info", "crk").out
    run("pack", "remove", "crk")
    run(*today)
    run(*both, status=1)
    run(*pinned)
    run(*both)


def test_generation_works_whether_lemmas_have_y_or_y_acute(run, tmp_path):
    def respelled(role, pair):
        steps = (
            f"{needs.tool('hfst-fst2fst')} -t '{STARTER[role]}' | hfst-substitute -f y:y -t {pair}"
            f" | hfst-fst2fst -O -o {role}.hfstol"
        )
        subprocess.run(steps, shell=True, check=True, capture_output=True)
        return tmp_path / f"{role}.hfstol"

    today = {"analyzer": respelled("analyzer", "y:ý"), "generator": respelled("generator", "ý:y")}
    run("pack", "install", "crk", "--from", giella_crk(tmp_path, today))
    assert "nêhiýaw+N+A+Pl" in Translator().project.gate.morphology.analyses("nêhiyawak")
    for files in ({}, STARTER, {"generator": STARTER["generator"]}):
        morphology = Translator(**files).project.gate.morphology
        for lemma in ("nêhiyaw", "nêhiýaw"):
            assert morphology.generate(f"{lemma}+N+A+Pl") == ["nêhiyawak"]


def test_a_language_with_no_pack_gets_one(run, mirror, tmp_path):
    publish(mirror.root, repack(tmp_path, "apertium-eu-en"))
    assert "--build" in run("pack", "install", "eus", status=2).err
    install = ("pack", "install", "eus", "--mirror", mirror.url)
    assert "no package apertium-eus" in run(*install, "--build", "apertium", status=2).err
    assert "GPL-2" in run(*install, "--package", "apertium-eu-en").out
    run("check", "--lang", "eu", "etxean")
    run(*install)
    run("pack", "remove", "eus")
    run("check", "--lang", "eu", "etxean", status=2)


@pytest.mark.parametrize("names", [["xyz"], ["xyz.1", "xyz.2"]])
def test_unimorph(run, mirror, names):
    folder = mirror.root / "xyz/master"
    folder.mkdir(parents=True)
    rows = ["talo\ttalon\tN;GEN;SG", "talo\ttalot\tN;NOM;PL"]
    for name, text in zip(names, rows if len(names) > 1 else ["\n".join(rows)], strict=True):
        (folder / name).write_text(text)
    done = run("pack", "install", "xyz", "--build", "unimorph", "--mirror", mirror.url)
    assert "CC-BY-SA" in done.out
    run("check", "--lang", "xyz", "talon talot")
    run("check", "--lang", "xyz", "talox", status=1)
    missing = run("pack", "install", "abc", "--build", "unimorph", "--mirror", mirror.url, status=2)
    assert "404" in missing.err


def test_local_folders_and_the_system(run, tmp_path, bare_system):
    folder = tmp_path / "unpacked/giella/sme"
    folder.mkdir(parents=True)
    (folder / "analyser-gt-norm.hfstol").write_bytes(STARTER["analyzer"].read_bytes())
    foreign = run("pack", "install", "spa", "--from", "unpacked", status=2)
    assert "holds no Spanish analyzer" in foreign.err
    run("pack", "install", "se", "--from", "unpacked")
    run("check", "--lang", "se", "atim")
    run("pack", "remove", "se")
    run("check", "--lang", "se", "atim", status=2)
    (tmp_path / "unpacked").rename(bare_system)
    run("check", "--lang", "se", "atim")
    assert json.loads(run("pack", "info", "se", "--json").out)["status"] == "on this system"


def test_a_failed_update_keeps_the_old_install(run, mirror, tmp_path, home):
    run("pack", "install", "crk", "--from", giella_crk(tmp_path, STARTER, "1"))
    before = {path: path.read_bytes() for path in (home / "packs/crk").iterdir()}
    update = ("pack", "install", "crk", "--build", "giellalt", "--mirror", mirror.url)
    assert "no index" in run(*update, status=2).err
    publish(mirror.root, giella_crk(tmp_path, {"analyzer": STARTER["generator"]}, "2"), ending="")
    assert "not an analyzer" in run(*update, status=2).err
    (served,) = mirror.root.rglob("*.deb")
    served.write_bytes(served.read_bytes() + b"\n")
    assert "SHA-256" in run(*update, status=2).err
    served.unlink()
    assert "404" in run(*update, status=2).err
    index = mirror.root / INDEX
    index.write_text(index.read_text().replace("SHA256", "MD5sum"))
    assert "no usable file name and SHA-256" in run(*update, status=2).err
    assert {path: path.read_bytes() for path in (home / "packs/crk").iterdir()} == before


def test_another_languages_package_is_refused(run, tmp_path):
    files = {"usr/share/giella/sma/analyser-gt-norm.hfstol": STARTER["analyzer"]}
    deb = build_deb(tmp_path, "giella-sma", "1", files)
    assert "another language" in run("pack", "install", "sme", "--from", deb, status=2).err


def handmade_deb(path, members):
    """dpkg-deb will not write such archives."""
    archives = {}
    for name, entries in (("control.tar.gz", []), ("data.tar.gz", members)):
        buffer = io.BytesIO()
        with tarfile.open(fileobj=buffer, mode="w:gz") as tar:
            for member, data in entries:
                member.size = len(data)
                tar.addfile(member, io.BytesIO(data))
        archives[name] = buffer.getvalue()
    path.write_bytes(
        debs.MAGIC
        + b"".join(
            f"{name:48}{len(data):<10}`\n".encode() + data + b"\n" * (len(data) % 2)
            for name, data in archives.items()
        )
    )
    return path


def test_paths_and_links_in_a_package_lead_nowhere(tmp_path):
    link = tarfile.TarInfo("link")
    link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path / "outside")
    names = ["../up", str(tmp_path / "absolute"), "a\\..\\b", "link", "x/.."]
    members = [(link, b""), *((tarfile.TarInfo(name), b"x") for name in names)]
    debs.unpack(handmade_deb(tmp_path / "odd.deb", members), "odd", bool, tmp_path / "out")
    made = {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*")}
    assert made == {"odd.deb", "out", "out/up", "out/absolute", "out/link"}
    assert not (tmp_path / "out/link").is_symlink()


@pytest.mark.parametrize("limit", ["LARGEST_KEPT", "LARGEST_CONTENT", "MOST_MEMBERS"])
def test_unpacking_is_bounded(tmp_path, monkeypatch, limit):
    deb = handmade_deb(tmp_path / "big.deb", [(tarfile.TarInfo(f"f{n}"), b"x") for n in range(9)])
    monkeypatch.setattr(debs, limit, 5)
    with pytest.raises(InputError, match="unpacks to more"):
        debs.unpack(deb, "big", bool, tmp_path / "out")


def test_a_huge_header_is_not_read(tmp_path):
    deb = handmade_deb(tmp_path / "big.deb", [(tarfile.TarInfo("x" * 2**21), b"")])
    with pytest.raises(InputError, match="header is too long"):
        debs.unpack(deb, "big", bool, tmp_path / "out")


@pytest.fixture(scope="module", params=["xz", "gzip", "zstd"])
def small_deb(request, tmp_path_factory):
    files = {"usr/share/words": BUILT_IN / "crk/gaps.tsv"}
    return build_deb(tmp_path_factory.mktemp("deb"), "small", "1", files, request.param)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(where=st.floats(0, 1, exclude_max=True), byte=st.none() | st.integers(0, 255))
def test_a_damaged_package_is_refused_or_read_right(small_deb, tmp_path_factory, where, byte):
    data, folder = small_deb.read_bytes(), tmp_path_factory.mktemp("damaged")
    place = int(where * len(data))
    rest = b"" if byte is None else bytes([byte]) + data[place + 1 :]
    (folder / "a.deb").write_bytes(data[:place] + rest)
    try:
        debs.unpack(folder / "a.deb", "a.deb", "words".__eq__, folder / "out")
    except InputError as error:
        assert "a.deb" in str(error)
    else:
        assert sha256(folder / "out/words") == sha256(BUILT_IN / "crk/gaps.tsv")
