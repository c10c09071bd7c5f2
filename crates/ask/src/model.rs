//! All that is trained: word vectors, a ranker, a team's own words, and perhaps a T5.

use std::borrow::Cow;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use neural::File;
use table::Table;

use crate::glossary::Glossary;
use crate::language::vectors::Vectors;
use crate::ranker::Ranker;
use crate::reading::Reading;
use crate::schema::Schema;
use crate::tuned::{T5_FILE, Tuned};
use crate::{Answer, Answerer, Context, Draft, Error, Result, Step};

const VECTORS_FILE: &str = "words.safetensors";
/// The file by which a ranker's folder is known.
pub const RANKER_FILE: &str = "ranker.safetensors";

/// What reads questions and answers the steps.
pub struct Model {
    pub(crate) vectors: Vectors,
    pub(crate) ranker: Ranker,
    pub(crate) glossary: Glossary,
    /// It answers in the ranker's place or, if the flag is set, beside it.
    pub(crate) tuned: Option<(Tuned, bool)>,
}

impl Model {
    pub(crate) fn built_in() -> Self {
        let vectors = Vectors::read(Cow::Borrowed(include_bytes!("../weights/words.safetensors")));
        Self {
            vectors: vectors.expect("the embedded vectors are valid"),
            ranker: Ranker::read(include_bytes!("../weights/ranker.safetensors"))
                .expect("the embedded ranker is valid"),
            glossary: Glossary::default(),
            tuned: None,
        }
    }

    /// The model that is built into the program.
    pub fn embedded() -> Arc<Self> {
        static MODEL: LazyLock<Arc<Model>> = LazyLock::new(|| Model::built_in().into());
        MODEL.clone()
    }

    /// Loads a folder that [`crate::train`] or [`crate::train_t5`] wrote.
    pub fn load(folder: &Path) -> Result<Self> {
        fn load<T>(path: &Path, read: impl FnOnce(Vec<u8>) -> Result<T, String>) -> Result<T> {
            read(std::fs::read(path).map_err(|error| Error::file(path, error))?)
                .map_err(|cause| Error::file(path, cause))
        }
        let glossary = Glossary::load(folder)?;
        if [T5_FILE, "tokenizer.json"].iter().any(|file| folder.join(file).exists()) {
            return Ok(Self { glossary, tuned: Some((Tuned::load(folder)?, false)), ..Self::built_in() });
        }
        let vectors = load(&folder.join(VECTORS_FILE), |file| Vectors::read(file.into()))?;
        Ok(Self {
            vectors,
            ranker: load(&folder.join(RANKER_FILE), |file| Ranker::read(&file))?,
            glossary,
            tuned: None,
        })
    }

    /// Gives the built-in ranker an equal say beside its T5.
    pub fn together(self) -> Result<Self> {
        Ok(Self { tuned: Some((self.tuned.ok_or(Error::NoT5)?.0, true)), ..self })
    }

    pub(crate) fn prepare(&self, table: Table) -> (Schema, Table) {
        (Schema::new(table.profile().clone(), None, &self.vectors), table)
    }

    pub(crate) fn read<'a>(&self, question: &str, schema: &'a Schema, table: &Table) -> Result<Reading<'a>> {
        Reading::new(&self.glossary.apply(question, &schema.profile), schema, table, &self.vectors)
    }

    /// The names and contents of its ranker's files.
    pub fn files(&self) -> Vec<File> {
        vec![(VECTORS_FILE, self.vectors.file().to_vec()), self.glossary.file(), (RANKER_FILE, self.ranker.write())]
    }
}

impl Answerer for Model {
    fn answer(&self, context: &Context, draft: &Draft, step: Step) -> Result<Vec<(Answer, f32)>> {
        Ok(self.answer_all(context, &[(draft, 0.0)], step)?.concat())
    }

    fn answer_all(&self, context: &Context, beam: &[(&Draft, f32)], step: Step) -> Result<Vec<Vec<(Answer, f32)>>> {
        let Some((tuned, is_together)) = &self.tuned else { return self.ranker.answer_all(context, beam, step) };
        let mut all = tuned.answer(context, beam, step)?;
        if *is_together {
            // Both list the same answers in the same order.
            for (own, (_, other)) in all.iter_mut().flatten().zip(self.ranker.answer_all(context, beam, step)?.concat())
            {
                own.1 = (own.1 + other) / 2.0;
            }
        }
        Ok(all)
    }
}
