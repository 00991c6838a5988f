//! From a caller's choice of method, graph and `KEY=VALUE` settings to a method that is ready to run.

use std::str::FromStr;

use semigraph_core::parameters::{self, Parameter, ParameterError, Settings, Value, suggest};
use semigraph_core::{Catalogue, Kind, Mention, Message, Shape};
use semigraph_graph::{GRAPHS, GraphKind, GraphSpec, Knn, Metric, Search};
use semigraph_methods::{About, Choice, MethodSpec, Problem, Spec};

/// One parameter of the method or, as in `graph.k=5`, of its graph. `graph.` may be left out
/// where the method has no key of the same name.
#[derive(Debug, Clone, PartialEq)]
pub struct Setting {
    /// The key, as it was written.
    pub key: String,
    /// Its value.
    pub value: Value,
}

impl FromStr for Setting {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (key, value) = text.split_once('=').unwrap_or_default();
        let (key, value) = (key.trim(), value.trim());
        if key.is_empty() || value.is_empty() {
            return Err("write KEY=VALUE, such as `k=5` or `graph.kind=rbf`".into());
        }
        let word = value.trim_matches(['"', '\'']);
        let number = word.parse().ok().filter(|number: &f64| number.is_finite());
        Ok(Self {
            key: key.into(),
            value: (serde_json::from_str(word).ok())
                .or(number.map(Value::from))
                .unwrap_or_else(|| word.into()),
        })
    }
}

/// What a caller has said about a method, and the data that it is for.
pub(crate) struct Request<'a, P: ?Sized + 'static> {
    /// Where a name is looked up.
    pub catalogue: &'a Catalogue<Spec<P>, &'static About>,
    pub method: &'a Choice<Spec<P>>,
    pub graph: Option<&'a GraphSpec>,
    /// These override the parameters of `method` and `graph`.
    pub settings: &'a [Setting],
    pub shape: Shape,
    pub labelled: usize,
    pub classes: usize,
}

type MethodKind<P> = Kind<Spec<P>, &'static About>;

impl<P: ?Sized> Request<'_, P> {
    pub fn resolve(&self) -> Result<Spec<P>, ParameterError> {
        let kind = self.method.kind(self.catalogue)?;
        let (own, of_graph) = split_settings(kind, self.settings)?;
        let mut defaults = (kind.about.labelling_defaults)(&Problem {
            shape: self.shape,
            arcs: 0.0,
            labelled: self.labelled,
            classes: self.classes,
        });
        let usual_graph = defaults.shift_remove("graph");
        let graph = self.graph(
            kind,
            usual_graph.as_ref().and_then(Value::as_object),
            &of_graph,
        )?;
        let mut settings = self.method.settings()?.unwrap_or(defaults);
        settings.extend(own.clone());
        let method = (kind.configure)(&settings)?.on(graph)?;
        refuse_idle_keys(&own, &method.settings())?;
        Ok(method)
    }

    fn graph(
        &self,
        method: &MethodKind<P>,
        usual: Option<&Settings>,
        given: &Settings,
    ) -> Result<Option<GraphSpec>, ParameterError> {
        let typed = self.graph.map(GraphSpec::validated).transpose()?;
        let mut chosen = typed.as_ref().map_or_default(GraphSpec::settings);
        chosen.extend(given.clone());
        let named = chosen.remove("kind");
        let named = named.map(|name| name.as_str().map_or(name.to_string(), String::from));
        let Some((kind, mut settings)) = method.about.graph.base(self.shape, named.as_deref())?
        else {
            // `Spec::on` refuses a graph that was given by value.
            return (given.keys().next())
                .map_or(Ok(typed), |key| Err(self.unknown_key(method, None, key)));
        };
        let known = (kind.parameters)();
        if let Some(key) = chosen.keys().find(|key| !holds(&known, key)) {
            return Err(self.unknown_key(method, Some(kind), key));
        }
        for Parameter { key, default, .. } in known {
            let value: Value = match (key.as_str(), default.and_then(|value| value.as_u64())) {
                ("connect", _) => (!method.about.prefers_components_apart).into(),
                ("k", Some(usual)) => fitting_k(usual as usize, self.shape).into(),
                ("search", _) => serde_json::json!(Search::for_labelling(self.shape.rows)),
                _ => continue,
            };
            settings.insert(key, value);
        }
        if named.is_none() {
            let usual = usual.into_iter().flat_map(Settings::clone);
            settings.extend(usual.filter(|(key, _)| kind.has_key(key)));
        }
        settings.extend(chosen);
        let spec = (kind.configure)(&settings)?;
        refuse_idle_keys(given, &spec.settings())?;
        Ok(Some(spec))
    }

    fn unknown_key(
        &self,
        method: &MethodKind<P>,
        graph: Option<&GraphKind>,
        key: &str,
    ) -> ParameterError {
        let graph_with_key = GRAPHS
            .iter()
            .find(|kind| key == "kind" || kind.has_key(key));
        let method_with_key = self.catalogue.iter().find(|kind| kind.has_key(key));
        let goes_with = |mention| Message::from("it goes with ") + mention;
        let advice = match (graph, graph_with_key, method_with_key) {
            (None, Some(_), _) => {
                Message::from("name a method that takes a graph, as in ")
                    + Mention::OptionValue("method", "lgc".into())
            }
            (_, Some(_), _) if !self.shape.has_features() => {
                "remove it: a network is its own graph".into()
            }
            (_, Some(other), _) => goes_with(Mention::Setting("graph.kind", other.name.into())),
            (_, _, Some(other)) => goes_with(Mention::OptionValue("method", other.name.into())),
            _ => {
                let of_graph = graph.into_iter().flat_map(|kind| (kind.parameters)());
                let mut known = (method.parameters)();
                known.extend(of_graph);
                suggest(key, known.iter().map(|known| known.key.as_str())).into()
            }
        };
        let owners = match graph {
            Some(graph) => format!("`{}` or its `{}` graph", method.name, graph.name),
            None => format!("`{}`", method.name),
        };
        fault(key, &format!("is not a parameter of {owners}"), advice)
    }
}

/// The method's own settings, and those of its graph.
fn split_settings<P: ?Sized>(
    kind: &MethodKind<P>,
    given: &[Setting],
) -> Result<(Settings, Settings), ParameterError> {
    let (mut own, mut of_graph) = (Settings::new(), Settings::new());
    let known = (kind.parameters)();
    for Setting { key, value } in given {
        let (settings, name) = match key.as_str() {
            "graph" => (&mut of_graph, "kind"),
            key if holds(&known, key) => (&mut own, key),
            key => (&mut of_graph, key.trim_prefix("graph.")),
        };
        if settings.insert(name.into(), value.clone()).is_some() {
            return Err(fault(key, "is set twice", "keep one of them"));
        }
    }
    Ok((own, of_graph))
}

/// Describing parameters takes long enough to matter on a small table, so callers do it once.
fn holds(known: &[Parameter], key: &str) -> bool {
    known.iter().any(|known| known.key == key)
}

/// The distance that a method or its graph goes by.
pub(crate) fn metric_of(method: &MethodSpec) -> Result<Metric, ParameterError> {
    let mut distance = method
        .graph()
        .map_or(method.settings(), GraphSpec::settings);
    let keys = parameters::describe::<Metric>();
    distance.retain(|key, _| holds(&keys, key));
    parameters::resolve(&distance)
}

/// The network itself, or else the connected nearest-neighbour graph of the features.
pub(crate) fn plain_graph(shape: Shape, metric: Metric) -> GraphSpec {
    if shape.has_network() {
        return GraphSpec::Given;
    }
    let usual = Knn::default();
    Knn {
        k: fitting_k(usual.k, shape),
        metric,
        connect: true,
        search: Search::for_labelling(shape.rows),
        ..usual
    }
    .into()
}

/// In a tiny table, ten neighbours would join every row to most of the other classes.
fn fitting_k(usual: usize, shape: Shape) -> usize {
    usual.min((shape.rows / 3).max(1))
}

/// A key that was dropped as having no effect would otherwise seem to have been used. A switch that
/// is off may be left out of `used`.
fn refuse_idle_keys(given: &Settings, used: &Settings) -> Result<(), ParameterError> {
    let is_idle = |key: &&String| !used.contains_key(*key) && given[*key] != false;
    let Some(key) = given.keys().find(is_idle) else {
        return Ok(());
    };
    let advice = match key.as_str() {
        "sigma" | "scale" => {
            Message::from("add ")
                + Mention::Setting("weights", "gaussian".into())
                + ", or remove it"
        }
        _ => "remove it, or see in the list of methods which setting uses it".into(),
    };
    Err(fault(key, "has no effect with these settings", advice))
}

fn fault(key: &str, problem: &str, advice: impl Into<Message>) -> ParameterError {
    ParameterError::new(key, format!("`{key}` {problem}"), advice)
}
