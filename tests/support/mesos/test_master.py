"""The stand-in's master, where it follows Mesos's source and not a trace."""

import json
import ssl
import subprocess

import pytest
import requests

from tests.support.mesos import Cluster
from tests.support.mesos.peer import post
from tests.support.mesos.toy import PATH, Toy, cpus, pass_time


def test_a_refusal_lasts_five_seconds_and_binds_only_its_framework(cluster, agent):
    toy = Toy(cluster)
    toy.call("DECLINE", offer_ids=[toy.offers()[0]["id"]])
    pass_time(cluster, 4)
    assert not toy.offers()
    other = Toy(cluster)
    assert other.offers()
    other.call("TEARDOWN")
    pass_time(cluster, 1)
    assert toy.offers()


def test_a_refusal_ends_when_more_is_free(cluster, agent):
    toy = Toy(cluster)
    toy.launch(toy.offers())
    pass_time(cluster, 1)
    toy.call("DECLINE", offer_ids=[toy.offers()[0]["id"]], filters={"refuse_seconds": 99})
    toy.call("KILL", task_id={"value": "t"})
    assert toy.fates() == [("TASK_KILLED", "REASON_TASK_KILLED_DURING_LAUNCH")]
    pass_time(cluster, 1)
    assert toy.offers()


def test_scalars_add_up_exactly_and_crumbs_are_not_offered(cluster):
    cluster.add_agent(cpus=0.309, mem=31)
    toy = Toy(cluster)
    for name in "abc":
        toy.launch(toy.offers(), name=name)
        pass_time(cluster, 1)
    assert (toy.offers(), cluster.complaints, cluster.peak_cpus) == ([], [], 0.3)


def test_a_task_must_name_the_reservation_that_it_uses(cluster):
    cluster.add_agent(cpus=1, reserved={"web": {"cpus": 2}})
    stranger = Toy(cluster)
    assert {piece["role"] for piece in stranger.offers()[0]["resources"]} == {"*"}
    stranger.call("TEARDOWN")
    toy = Toy(cluster, roles=["web"])
    toy.launch(toy.offers(), resources=[cpus(3)])
    assert toy.fates() == [("TASK_ERROR", "REASON_TASK_INVALID")]
    pass_time(cluster, 1)
    toy.launch(toy.offers(), resources=[cpus(1), cpus(2, role="web")])
    assert (toy.fates(), cluster.peak_cpus) == ([], 3)


def test_offers_of_two_agents_cannot_be_joined_nor_rescinded_ones_used(cluster, agent):
    cluster.add_agent()
    toy = Toy(cluster)
    toy.launch(toy.offers())
    cluster.rescind_next(1)
    pass_time(cluster, 1)
    toy.launch(toy.offers()[:1])
    assert toy.fates() == [("TASK_DROPPED", "REASON_INVALID_OFFERS")] * 2
    assert [offer.answered is None for offer in cluster.offers] == [False, False, False, True]


@pytest.mark.parametrize(
    "executor",
    [{"executor_id": {}}, {"type": "custom"}, {"data": "?"}, {"container": {}}, {"name": 1}],
)
def test_a_malformed_call_gets_400(cluster, agent, executor):
    toy = Toy(cluster)
    assert toy.launch(toy.offers(), **executor)[0] == cluster.calls[-1].status == 400
    assert len(cluster.complaints) == 1


def test_a_framework_outlives_its_stream_by_its_failover_timeout(cluster):
    toy = Toy(cluster, failover_timeout=10)
    cluster.break_streams()
    assert toy.heard("broken", wait=True)
    pass_time(cluster, 9)
    Toy(cluster, id=toy.id, failover_timeout=10, user="other", webui_url="new")
    cluster.break_streams()
    pass_time(cluster, 9)
    (shown,) = cluster.state()["frameworks"]
    assert (shown["webui_url"], shown["user"] == "other") == ("new", False)
    pass_time(cluster, 1)
    assert Toy(cluster, id=toy.id).heard("ERROR") == [{"message": "Framework has been removed"}]


def test_a_muted_stream_carries_nothing_not_even_its_end(cluster):
    toy = Toy(cluster)
    toy.heard("HEARTBEAT")
    cluster.mute_streams()
    pass_time(cluster, 60)
    assert Toy(cluster, id=toy.id).heard("HEARTBEAT")
    assert toy.stream.take() == []


def test_a_new_master_learns_of_tasks_when_their_agent_is_back(cluster, agent):
    toy = Toy(cluster)
    toy.launch(toy.offers())
    cluster.restart_master(0, agents_return_after=5)
    toy = Toy(cluster, id=toy.id)
    for fates in ([], [("TASK_STAGING", "REASON_RECONCILIATION")]):
        toy.call("RECONCILE", tasks=[{"task_id": {"value": "t"}}])
        assert toy.fates() == fates
        pass_time(cluster, 5)
    assert toy.offers()[0]["executor_ids"] == [{"value": "e"}]


def test_an_operator_sees_agents_and_frameworks_and_tears_them_down(cluster):
    agent = cluster.add_agent(attributes={"rack": "a"})
    toy = Toy(cluster)
    toy.launch(toy.offers(), data="c2hvd24=")
    for address in (cluster.address, agent.address):
        text = requests.get(f"http://{address}/state").text
        assert ("c2hvd24=" in text, "c2VjcmV0" in text) == (True, False)
    _, body = post(cluster.address, "/api/v1", {"type": "GET_AGENTS"})
    (shown,) = json.loads(body)["get_agents"]["agents"]
    assert shown["agent_info"]["attributes"][0]["text"] == {"value": "a"}
    cluster.operator_api = False
    assert post(cluster.address, "/api/v1", {"type": "GET_AGENTS"})[0] == 403
    assert post(cluster.address, "/master/teardown", f"frameworkId={toy.id['value']}")[0] == 200
    assert toy.heard("ended")


@pytest.mark.slow
def test_credentials_tls_and_a_follower(tmp_path):
    pem = tmp_path / "master.pem"
    make = (
        "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=m -addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run([*make.split(), "-keyout", pem, "-out", pem], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(pem)
    call = {"type": "SUBSCRIBE", "subscribe": {"framework_info": {"user": "u", "name": "n"}}}
    options = {"json": call, "verify": str(pem), "stream": True, "timeout": 30}
    with Cluster(tmp_path, credentials={"me": "secret"}, tls=tls) as cluster:
        url = f"https://{cluster.address}{PATH}"
        assert requests.post(url, auth=("me", "wrong"), **options).status_code == 401
        options["auth"] = "me", "secret"
        moved = requests.post(
            f"https://{cluster.follower()}{PATH}", allow_redirects=False, **options
        )
        assert moved.headers["Location"] == f"//{cluster.address}/master{PATH}"
        with requests.post(f"https:{moved.headers['Location']}", **options) as answer:
            assert b"SUBSCRIBED" in next(answer.iter_content(None))
