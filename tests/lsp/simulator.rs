//! What the circuit panel and the Neovim split ask for.

use serde_json::{Value, json};

use crate::client::{Client, path_of, range};
use crate::specifications::{DELAY, DELAYS, REALIZABLE, UNREALIZABLE, tlsf};

fn simulate(client: &mut Client, uri: impl Into<Value>, actions: Value) -> Value {
    client.request("ltlsp/simulate", json!({"uri": uri.into(), "actions": actions}))
}

fn waves(run: &Value) -> Vec<String> {
    let bits =
        |values: &Value| values.as_array().unwrap().iter().map(|it| if it == true { '1' } else { '0' }).collect();
    run["signals"].as_array().unwrap().iter().map(|signal| bits(&signal["values"])).collect()
}

fn lines(run: &Value) -> Vec<&str> {
    run["text"].as_array().unwrap().iter().map(|line| line["text"].as_str().unwrap()).collect()
}

fn generate(client: &mut Client, name: &str, text: &str) -> (String, Value) {
    let uri = client.open(name, text);
    let circuit = client.command("synthesize", json!({"uri": uri, "show": false, "engine": "symbolic"}))["uri"].take();
    (uri, circuit)
}

#[test]
fn toggle_step_undo_and_reset() {
    let mut client = Client::new();
    let uri = client.save("delay.aag", DELAY);
    let toggle = json!({"toggle": 0});
    for (actions, expected) in [
        (json!([]), ["0", "0"]),
        (json!([toggle]), ["1", "0"]),
        (json!([toggle, "step", toggle, "step"]), ["100", "010"]),
        (json!([toggle, "step", toggle, "undo", "undo"]), ["1", "0"]),
        (json!([toggle, "step", "reset", "step"]), ["00", "00"]),
    ] {
        assert_eq!(waves(&simulate(&mut client, &*uri, actions.clone())), expected, "{actions}");
    }
    let run = simulate(&mut client, &*uri, json!([toggle, "step", toggle, "step"]));
    assert_eq!(json!([run["steps"], run["states"], run["state"], run["loop"]]), json!([2, [0, 1, 0], 0, 0]));
    assert_eq!(simulate(&mut client, &*uri, json!([toggle]))["high"], json!([1]));
    for actions in [json!([{"toggle": 1}]), json!(["jump"]), json!(vec!["step"; 10_001])] {
        let id = client.ask("ltlsp/simulate", json!({"uri": uri, "actions": actions}));
        assert_eq!(client.response(id)["error"]["code"], -32602);
    }
}

#[test]
fn the_text_waveform_is_laid_out_and_shows_the_latest_steps_that_fit() {
    let mut client = Client::new();
    client.save("delay.ltl", DELAYS);
    let uri = client.save("delay.aag", DELAY);
    let run =
        simulate(&mut client, &*uri, json!(["step", {"toggle": 0}, "step", {"toggle": 0}, "step", {"toggle": 0}]));
    let expected = [
        "delay.aag: a controller. You play the environment.",
        "",
        "  step  0  1  2  ┊3",
        "> req   ▁▁▁╱▔▔╲▁▁┊╱▔▔ 1",
        "  ack   ▁▁▁▁▁▁╱▔▔┊╲▁▁ 0",
        "",
        "The circuit is back in the state of step 1.",
    ];
    assert_eq!(lines(&run), expected);
    assert_eq!((&run["text"][3]["kind"], &run["text"][4]["signal"]), (&json!("input"), &json!(1)));
    let long = client.request("ltlsp/simulate", json!({"uri": uri, "actions": vec!["step"; 120], "width": 28}));
    assert_eq!(lines(&long)[2..4], ["  step  117 118 119 ┊120", "> req   ▁▁▁▁▁▁▁▁▁▁▁▁┊▁▁▁▁ 0"]);
}

#[test]
fn against_a_counter_strategy_the_user_plays_the_system_and_sees_which_guarantee_fails() {
    let mut client = Client::new();
    let (uri, circuit) = generate(&mut client, "a.tlsf", &tlsf("Mealy", "G (req -> F ack);\n    G (req -> !ack);"));
    assert!(client.seen("window/showDocument").is_empty());
    let start = simulate(&mut client, circuit.clone(), json!([]));
    assert_eq!(
        json!([start["role"], start["signals"][0]["name"], start["failures"]]),
        json!(["counter-strategy", "ack", []])
    );

    let eager = simulate(&mut client, circuit.clone(), json!([{"toggle": 0}, "step", "step", "step", "step"]));
    let (failure, step) = (&eager["failures"][0], waves(&eager)[1].find('1').unwrap());
    assert_eq!(failure["message"], format!("The guarantee on line 11 fails at step {step}: G (req -> !ack)"));
    assert_eq!(failure["location"], json!({"uri": uri, "range": range((10, 4), (10, 19))}));
    let last = eager["text"].as_array().unwrap().last().unwrap();
    assert_eq!(
        json!([last["kind"], last["text"], last["location"]]),
        json!(["failure", failure["message"], failure["location"]])
    );

    let idle = simulate(&mut client, circuit, json!(vec!["step"; 8]));
    let [failure] = &idle["failures"].as_array().unwrap()[..] else { panic!("{idle}") };
    assert_eq!((&failure["text"], &failure["step"]), (&json!("G (req -> F ack)"), &Value::Null));
    assert!(failure["message"].as_str().unwrap().contains("for ever"));
}

#[test]
fn a_user_who_breaks_an_assumption_is_told_that_and_the_controller_is_not_blamed() {
    let mut client = Client::new();
    client.save("delay.ltl", ".inputs req\n.outputs ack\nassume G !req\nG !ack\n");
    let uri = client.save("delay.aag", DELAY);
    let run = simulate(&mut client, &*uri, json!(["step", {"toggle": 0}, "step", "step"]));
    let [failure] = &run["failures"].as_array().unwrap()[..] else { panic!("{run}") };
    assert_eq!(failure["message"], "The assumption on line 3 fails at step 1: G !req");
}

#[test]
fn on_finite_words_the_user_may_stop_at_any_step() {
    let mut client = Client::new();
    let text = tlsf("Mealy", "F (req && ack);").replace("SEMANTICS: Mealy", "SEMANTICS: Finite,Mealy");
    let (_, circuit) = generate(&mut client, "a.tlsf", &text);
    let run = simulate(&mut client, circuit, json!([{"toggle": 0}, "step", "step"]));
    assert_eq!(
        run["failures"][0]["message"],
        "The guarantee on line 10 fails if the word ends after step 1: F (req && ack)"
    );
}

#[test]
fn a_circuit_is_stale_once_its_specification_means_something_else_open_or_not() {
    let mut client = Client::new();
    let (uri, circuit) = generate(&mut client, "a.ltl", REALIZABLE);
    let is_stale = |client: &mut Client| {
        let (drawn, run) =
            (client.request("ltlsp/circuit", json!({"uri": circuit})), simulate(client, circuit.clone(), json!([])));
        assert_eq!((&drawn["stale"], &drawn["specification"]), (&run["stale"], &run["specification"]));
        assert_eq!(run["stale"], run["text"][1]["kind"] == "stale");
        run["stale"] == true
    };
    for (text, stale) in
        [(&*format!("# why\n{REALIZABLE}\n"), false), (UNREALIZABLE, true), ("G (", true), (REALIZABLE, false)]
    {
        client.replace(&uri, text);
        assert_eq!(is_stale(&mut client), stale, "{text}");
    }
    client.close(&uri);
    assert!(is_stale(&mut client));
    client.save("a.ltl", REALIZABLE);
    assert!(!is_stale(&mut client));
}

#[test]
fn the_editors_text_counts_unless_it_is_a_circuit_that_has_been_replaced() {
    let mut client = Client::new();
    let (uri, circuit) = generate(&mut client, "a.ltl", REALIZABLE);
    let open = client.open("a.aag", &std::fs::read_to_string(path_of(&circuit)).unwrap());
    let first = simulate(&mut client, &*open, json!([]));
    client.replace(&uri, ".inputs req\n.outputs ack\nG (req <-> !ack)\n");
    client.synthesize(&uri);
    let second = simulate(&mut client, &*open, json!([{"toggle": 0}, "step", {"toggle": 0}]));
    assert!(second["stale"] == false && second["revision"] != first["revision"] && waves(&second) == ["10", "01"]);
    client.replace(&open, DELAY);
    assert_eq!(waves(&simulate(&mut client, &*open, json!([]))), ["0", "0"]);
}

#[test]
fn a_small_circuit_is_drawn_and_a_large_one_gets_statistics_and_the_waveform() {
    let mut client = Client::new();
    let small = client.save("delay.aag", DELAY);
    let drawn = client.request("ltlsp/circuit", json!({"uri": small}));
    assert_eq!(drawn["statistics"], json!({"inputs": 1, "outputs": 1, "latches": 1, "gates": 0, "states": 2}));
    assert!(drawn["schematic"].as_str().unwrap().contains("<svg"));
    assert!(drawn["machine"].as_str().unwrap().contains("data-state=\"1\""));

    let chain: String = (1..=2000).map(|latch| format!("{} {}\n", 2 * latch + 2, 2 * latch)).collect();
    let large = client.save("chain.aag", &format!("aag 2001 1 2000 1 0\n2\n{chain}6\ni0 req\no0 ack\n"));
    let drawn = client.request("ltlsp/circuit", json!({"uri": large}));
    assert_eq!(
        json!([drawn["schematic"], drawn["machine"], drawn["statistics"]["latches"]]),
        json!([null, null, 2000])
    );
    let run = simulate(&mut client, &*large, json!([{"toggle": 0}, "step", "step"]));
    assert_eq!(
        (waves(&run), &run["state"], &run["high"]),
        (vec!["111".into(), "001".into()], &Value::Null, &json!([]))
    );
    assert_eq!(client.command("export", json!({"uri": large, "format": "svg"})), Value::Null);
    assert!(client.shown(1).contains("too large to draw"));
    assert!(run["unchecked"].as_str().unwrap().contains("beside chain.aag"));
}

#[test]
fn a_circuit_that_cannot_be_read_is_an_error_that_says_why() {
    let mut client = Client::new();
    let cases = [
        (client.uri("missing.aag"), "cannot read missing.aag"),
        (client.save("cut.aag", "aag 2 1 1 1 0\n2\n"), "cut.aag, line 1: the header promises"),
        (client.save("binary.aig", "aig 0 0 0 0 0\n"), "binary AIGER"),
        (client.uri("."), "not a file"),
    ];
    for (uri, words) in cases {
        let id = client.ask("ltlsp/circuit", json!({"uri": uri}));
        let message = client.response(id)["error"]["message"].take();
        assert!(message.as_str().unwrap().contains(words), "{message}");
    }
}

#[test]
fn a_comment_cannot_name_a_specification_outside_the_circuits_folder() {
    let mut client = Client::new();
    std::fs::create_dir(client.path("inner")).unwrap();
    client.save("outer.ltl", DELAYS);
    for file in ["../outer.ltl".into(), client.path("outer.ltl")] {
        let record = json!({"file": file, "verdict": "realizable", "meaning": 0});
        let uri = client.save("inner/a.aag", &format!("{DELAY}c\nspecification {record}\n"));
        assert_eq!(client.request("ltlsp/circuit", json!({"uri": uri}))["specification"], Value::Null);
    }
}

#[test]
fn the_port_that_ends_a_finite_word_is_explained() {
    let mut client = Client::with(json!({"engine": "symbolic"}));
    let infinite = crate::specifications::tlsf("Mealy", "F ack;");
    for (text, is_explained) in
        [(infinite.replace("SEMANTICS: Mealy", "SEMANTICS: Mealy,Finite"), true), (infinite, false)]
    {
        let uri = client.open("a.tlsf", &text);
        let circuit = client.synthesize(&uri)["uri"].take();
        let run = client.request("ltlsp/simulate", json!({"uri": circuit}));
        for field in ["note", "text"] {
            let has_note = run[field].to_string().contains("__SigAlive__ is not a signal of the specification");
            assert_eq!(has_note, is_explained, "{run}");
        }
    }
}

#[test]
fn a_circuit_with_the_port_names_of_another_tool_is_verified_simulated_and_exported() {
    let mut client = Client::new();
    client.save("a.ltl", ".inputs d_0 spare\n.outputs q\nG (q <-> d_0)\n");
    let uri = client.save("a.aag", "aag 2 2 0 1 0\n2\n4\n4\ni0 clk\ni1 d[0]\no0 Q\n");
    assert_eq!(client.command("verify", json!({"uri": uri}))["outcome"], "holds");
    let run = client.request("ltlsp/simulate", json!({"uri": uri, "actions": [{"toggle": 0}, "step"]}));
    assert_eq!((&run["unchecked"], &run["failures"]), (&Value::Null, &json!([])));
    assert_eq!(run["signals"][2], json!({"name": "q", "input": false, "values": [true, true]}));
    for (format, name, port) in [("smv", "a.smv", "d_0"), ("vcd", "a.vcd", "d_0"), ("verilog", "a.v", "clk")] {
        client.command("export", json!({"uri": uri, "format": format}));
        assert!(std::fs::read_to_string(client.path(name)).unwrap().contains(port), "{format}");
    }
}
