from clusters import HEAD, cluster_folder, reports_on_two_nodes
from triage_logs import opening, plog


def test_two_nodes_are_read_in_place_and_a_failing_one_is_named():
    with cluster_folder() as folder:
        (folder / "head/run.log").write_text("[rank0]: " + plog("EI0002: notify wait timeout", "10:30:00.000.000"))
        (folder / "head/head-only.log").write_text("step 1\n")
        (folder / "worker/run.log").write_text("step 1\n[rank9]: " + plog(opening()))
        report, refused = reports_on_two_nodes(
            folder,
            ["triage", "--ray", HEAD, folder / "logs/run.log", folder / "logs/head-only.log"],
            ["triage", "--ray", "127.0.0.2:1", folder / "logs"],
        )

    assert report["status"] == "incomplete"
    cause, waited, problem = report["findings"]
    assert (cause["kind"], cause["facts"]["node"], cause["facts"]["rank"]) == ("local-out-of-bounds", "127.0.0.3", 9)
    assert (cause["locations"][0]["file"], cause["locations"][0]["line"]) == (f"127.0.0.3:{folder}/logs/run.log", 2)
    assert (waited["role"], waited["facts"]["node"]) == ("fallout", "127.0.0.2")
    assert problem["message"] == f"127.0.0.3:{folder}/logs/head-only.log: no such file or directory"
    assert "cannot join the Ray cluster" in refused["findings"][0]["message"]
