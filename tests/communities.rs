//! `semigraph communities`, and the accuracy that its defaults promise.

use semigraph::data::{DataSet, Shipped};
use semigraph::{Communities, CommunityOptions};
use semigraph_data::generate::GENERATORS;
use semigraph_learn::communities::Support;

use crate::support::{Desk, blobs};

fn generated(kind: &str, settings: &[(&str, f64)], seed: u64) -> DataSet {
    let settings = settings
        .iter()
        .map(|&(key, value)| (key.into(), value.into()))
        .collect();
    (GENERATORS.find(kind).unwrap().configure)(&settings)
        .unwrap()
        .draw(seed)
}

fn karate() -> DataSet {
    Shipped::find("Karate").unwrap().load()
}

fn find(set: DataSet, method: &str, count: Option<usize>, seed: u64) -> Communities {
    let options = CommunityOptions {
        method: method.into(),
        count,
        seed,
        ..CommunityOptions::default()
    };
    Communities::new(set, &options).unwrap()
}

/// A desk with the network in `edges.csv`, its vertices numbered from 1.
fn desk_with(set: &DataSet) -> Desk {
    let Some(graph) = set.input.network() else {
        unreachable!()
    };
    let edges =
        (0..graph.vertices()).flat_map(|from| graph.arcs_of(from).map(move |(to, _)| (from, to)));
    let lines = edges
        .filter(|(from, to)| from < to)
        .map(|(from, to)| format!("{},{}\n", from + 1, to + 1));
    let desk = Desk::new();
    desk.write(
        "edges.csv",
        "source,target\n".to_owned() + &lines.collect::<String>(),
    );
    desk
}

#[test]
fn the_defaults_reach_their_accuracy_under_every_seed() {
    for method in [CommunityOptions::DEFAULT_METHOD, "particles"] {
        let mut right_counts = 0;
        for seed in 0..20 {
            assert!(
                find(karate(), method, Some(2), seed)
                    .agreement
                    .unwrap()
                    .matched
                    >= 33,
                "{method}"
            );
            let mixed = generated("clustered", &[("mixing", 0.3)], seed);
            let nmi = find(mixed, method, Some(4), seed).agreement.unwrap().nmi;
            assert!(nmi >= 0.95, "{method}, seed {seed}: {nmi}");
            let clear = generated("clustered", &[("mixing", 0.2)], seed);
            right_counts += usize::from(find(clear, method, None, seed).partition.count() == 4);
        }
        assert!(right_counts >= 18, "{method}: {right_counts}");
    }
}

#[test]
fn dozens_of_unequal_communities_are_counted() {
    let settings = [
        ("size", 3000.0),
        ("mixing", 0.5),
        ("min_community", 15.0),
        ("max_community", 150.0),
    ];
    let found = find(
        generated("lfr", &settings, 1),
        CommunityOptions::DEFAULT_METHOD,
        None,
        1,
    );
    assert!(
        found.set.classes.len() > 36
            && found.partition.count().abs_diff(found.set.classes.len()) <= 1
    );
    assert!(found.agreement.unwrap().nmi > 0.99 && found.support == Support::Clear);
}

#[test]
fn the_mixture_finds_the_sides_of_a_nearly_bipartite_network() {
    let set = generated(
        "clustered",
        &[("groups", 2.0), ("mixing", 0.9), ("degree", 10.0)],
        1,
    );
    let found = find(set, "network-mixture", None, 1);
    assert!(found.agreement.unwrap().accuracy() > 0.98 && found.partition.modularity < -0.3);
    assert_eq!(found.support, Support::Clear);
}

#[test]
fn the_command_writes_a_line_per_vertex_and_shows_its_evidence() {
    let desk = desk_with(&karate());
    let ran = desk
        .ok("communities edges.csv")
        .prints("node,community,overlap\n1,2,")
        .prints("\n3,2,1\n");
    let ran = ran
        .says("2 communities (sizes: 18, 16), with modularity 0.3715")
        .says("the highest modularity")
        .says("Clear");
    assert_eq!(ran.stdout.lines().count(), 35);
    let given = desk.ok("communities edges.csv --count 2 --threads 1");
    assert!(given.stdout == ran.stdout && !given.stderr.contains("Estimated"));
    for method in ["particles", "quiles", "modularity", "network-mixture"] {
        desk.ok(&format!(
            "communities edges.csv --method {method} --count 2"
        ))
        .says("2 communities");
    }
}

#[test]
fn labels_are_compared_but_never_used() {
    let desk = Desk::new();
    let table = blobs(120);
    desk.write("blobs.csv", &table);
    let labelled = desk
        .ok("communities blobs.csv --count 2 --set k=8")
        .says("k=8")
        .says("NMI");
    desk.write(
        "bare.csv",
        table
            .replace(",label", "")
            .replace(",cat", "")
            .replace(",dog", ""),
    );
    let bare = desk.ok("communities bare.csv --count 2 --set k=8");
    assert!(bare.stdout == labelled.stdout && !bare.stderr.contains("NMI"));
}

#[test]
fn a_network_without_structure_is_called_so() {
    let desk = desk_with(&generated("erdos-renyi", &[("size", 300.0)], 1));
    desk.ok("communities edges.csv")
        .says("No community structure");
    desk_with(&karate())
        .ok("communities edges.csv --count 9")
        .says("Weak");
}

#[test]
fn names_stay_text_and_isolated_vertices_stay_blank() {
    let desk = Desk::new();
    desk.write(
        "edges.csv",
        "source,target\n=1+1,\"a,b\"\n\"a,b\",<c>\nalone,alone\n",
    );
    let ran = desk
        .ok("communities edges.csv --picture network.svg")
        .says("1 vertex left blank");
    ran.prints("\n'=1+1,1,0\n")
        .prints("\n\"a,b\",1,0\n")
        .prints("\nalone,,1\n");
    let picture = desk.read("network.svg");
    assert!(picture.contains("&lt;c") && picture.contains("no community"));
}

#[test]
fn only_earlier_outputs_are_replaced() {
    let desk = desk_with(&karate());
    for _ in 0..2 {
        desk.ok("communities edges.csv --out found.csv --picture found.svg");
    }
    desk.write("notes.csv", "mine");
    let before = desk.files(".");
    desk.exits(2, "communities edges.csv --out notes.csv")
        .says("--force");
    desk.exits(2, "communities edges.csv --out edges.csv --force")
        .says("input file");
    desk.exits(2, "communities edges.csv --out found.csv --count 35");
    assert_eq!(desk.files("."), before);
}

#[test]
fn mistakes_are_named() {
    let desk = desk_with(&karate());
    for (flags, message) in [
        ("--method quilles", "did you mean `quiles`"),
        ("--count 0", "--count"),
        ("--count 35", "from 1 to 34"),
        ("--set surplus=2", "--method particles"),
        ("--set resolution=0", "above 0"),
        ("--set k=5", "its own graph"),
        ("--method particles --set most=5", "no effect"),
    ] {
        desk.exits(2, &format!("communities edges.csv {flags}"))
            .says(message);
    }
}

#[test]
fn graphml_keeps_names_weights_direction_and_communities() {
    let desk = Desk::new();
    let arcs = "a<b,c&d,2.5\nc&d,e,1\ne,a<b,1\ne,x,0.1\nx,y,1\ny,z,1\nz,x,1\n";
    desk.write("arcs.csv", format!("source,target,weight\n{arcs}"));
    let modularity = |command: &str| {
        let words = desk
            .ok(command)
            .stderr
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ");
        words.split_once("directed modularity").unwrap().1[..7].to_owned()
    };
    let first = modularity("communities arcs.csv --directed --out found.graphml");
    let xml = desk.read("found.graphml");
    assert!(
        xml.contains(r#"<data key="label">a&lt;b</data><data key="community">1</data>"#),
        "{xml}"
    );
    assert_eq!(modularity("communities found.graphml"), first);
}
