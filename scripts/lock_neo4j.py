"""Write the lock of Neo4j's jars. For maintainers: it needs Maven, which users do not.

python scripts/lock_neo4j.py 2026.08.1
python scripts/lock_neo4j.py 5.26.30 --for-tests

After a change of the pinned release, set the same version in docker/compose.yaml and run `pytest tests/local_server`:
the server refuses a setting that it no longer knows.
"""

import argparse
import hashlib
import shutil
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).parent.parent
LOCK = ROOT / "memgraph_engine" / "local_server" / "neo4j.lock"
TEST_LOCKS = ROOT / "tests" / "servers" / "releases"
HEADER = "# Written by scripts/lock_neo4j.py. Columns: group:artifact:version[:classifier], bytes, SHA-256.\n"
POM = """\
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>local</groupId><artifactId>lock</artifactId><version>0</version>
  <dependencies>
    <dependency><groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>{server}</version></dependency>
    <dependency>
      <groupId>org.neo4j.client</groupId><artifactId>neo4j-browser</artifactId><version>{browser}</version>
    </dependency>
  </dependencies>
</project>
"""


def resolve(server: str, browser: str, folder: Path) -> Path:
    """Have Maven copy the runtime jars into a folder laid out as a repository."""
    maven = shutil.which("mvn")
    if maven is None:
        raise SystemExit("Maven (mvn) is not on PATH.")
    (folder / "pom.xml").write_text(POM.format(server=server, browser=browser))
    options = ["-DincludeScope=runtime", "-Dmdep.useRepositoryLayout=true", "-DoutputDirectory=jars"]
    command = [maven, "--batch-mode", "--quiet", "--strict-checksums", "dependency:copy-dependencies", *options]
    subprocess.run(command, cwd=folder, check=True)
    return folder / "jars"


def lock_line(jar: Path, repository: Path) -> str:
    *group, artifact, version, _ = jar.relative_to(repository).parts
    classifier = jar.stem.removeprefix(f"{artifact}-{version}").removeprefix("-")
    coordinates = ":".join(filter(None, [".".join(group), artifact, version, classifier]))
    content = jar.read_bytes()
    return f"{coordinates} {len(content)} {hashlib.sha256(content).hexdigest()}\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("version", help="the version of org.neo4j:neo4j")
    parser.add_argument("--browser", default="5.24.0", help="the version of org.neo4j.client:neo4j-browser")
    parser.add_argument("--for-tests", action="store_true", help="lock a release that only the tests run")
    arguments = parser.parse_args()
    lock = TEST_LOCKS / f"{arguments.version}.lock" if arguments.for_tests else LOCK
    with tempfile.TemporaryDirectory() as folder:
        repository = resolve(arguments.version, arguments.browser, Path(folder))
        lines = sorted(lock_line(jar, repository) for jar in repository.rglob("*.jar"))
    lock.write_text(HEADER + "".join(lines), newline="\n")
    print(f"Locked {len(lines)} jars in {lock}")


if __name__ == "__main__":
    main()
