use semigraph_stats::ScoreTable;

/// A printed table inside the binary.
#[derive(Debug, Clone, Copy)]
pub struct Published {
    /// Its name in an experiment file, such as `silva-2011/table-4.4`.
    pub name: &'static str,
    /// A short citation, such as `Silva (2011), Table 4.4`.
    pub citation: &'static str,
    /// The labels per split, where the headings do not say.
    labelled: Option<usize>,
    csv: &'static str,
}

impl Published {
    /// Every shipped table.
    pub const ALL: &[Published] = &[
        Self {
            name: "silva-2011/table-4.4",
            citation: "Silva (2011), Table 4.4",
            labelled: Some(10),
            csv: include_str!("../assets/published/table-4.4.csv"),
        },
        Self {
            name: "silva-2011/table-4.5",
            citation: "Silva (2011), Table 4.5",
            labelled: Some(100),
            csv: include_str!("../assets/published/table-4.5.csv"),
        },
        Self {
            name: "silva-2011/table-4.6",
            citation: "Silva (2011), Table 4.6",
            labelled: None,
            csv: include_str!("../assets/published/table-4.6.csv"),
        },
    ];

    /// The table with this name, in any letter case.
    pub fn find(name: &str) -> Option<&'static Self> {
        Self::ALL
            .iter()
            .find(|table| table.name.eq_ignore_ascii_case(name))
    }

    /// [`Self::table`] with the label budget in every heading, as in `Digit1 10`.
    pub fn table_by_budget(&self) -> ScoreTable {
        let mut table = self.table();
        if let Some(labelled) = self.labelled {
            table
                .columns
                .iter_mut()
                .for_each(|heading| *heading += &format!(" {labelled}"));
        }
        table
    }

    /// Its errors in percent.
    pub fn table(&self) -> ScoreTable {
        crate::scores::parse(self.csv.into()).expect("a shipped table is well formed")
    }
}
