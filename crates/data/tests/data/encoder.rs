use semigraph_data::{Column, Encoder, ReadOptions, Table};

use crate::support::*;

#[test]
fn a_stored_encoder_treats_new_rows_as_it_did_the_old() {
    let text = "id,mass,coat,label\nr1,1.0 kg,red,a\nr2,3.0 kg,blue,b\nr3,,red,\n";
    let set = read_with(text, &ReadOptions::default()).unwrap();
    assert_eq!(values(&set), [-1., 1., 0., 1., 0., 1., 0., 1., 0.]);
    let stored = serde_json::to_string(&set.encoder.unwrap()).unwrap();
    let encoder: Encoder = serde_json::from_str(&stored).unwrap();

    let coats = || Column::texts("coat", ["Blue", "green", ""]);
    let new = Table::new([coats(), Column::numbers("mass", [5.0, f64::NAN, 1.0])]);
    let features = encoder.transform(new.unwrap()).unwrap();
    assert_eq!(features.values(), [3., 0., 1., 0., 0., 0., -1., 0., 0.]);

    let problem = |columns: Vec<_>| {
        encoder
            .transform(Table::new(columns).unwrap())
            .unwrap_err()
            .to_string()
    };
    assert!(problem(vec![coats()]).contains("no column \"mass\""));
    assert!(problem(vec![coats(), Column::texts("mass", ["2.0 lb"; 3])]).contains("\"lb\""));
    assert!(problem(vec![coats(), Column::texts("mass", ["heavy"; 3])]).contains("row 1"));
}

#[test]
fn a_sparse_matrix_keeps_its_scales() {
    let set = read_with("a 1:4 2:100\nb 2:300\n", &ReadOptions::default()).unwrap();
    let new = semigraph_core::Features::sparse(3, vec![0, 2], vec![1, 2], vec![50.0, 7.0]).unwrap();
    assert_eq!(
        set.encoder
            .unwrap()
            .transform_sparse(&new)
            .unwrap()
            .values(),
        [0.5]
    );
}
