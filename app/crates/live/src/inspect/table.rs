//! A buffer's bytes as rows and columns, by the type that its shaders give it.

use std::sync::Arc;

use halflight_compiler::{Diagnostic, Field, Scalar, Shape};
use halflight_plan::FrameState;
use halflight_renderer::{Prepared, Renderer};

/// The most columns of a row. The rest of a wider element is left out.
const MAX_COLUMNS: usize = 64;

/// A run of rows that are alike: an array's elements, or one field.
#[derive(Debug)]
pub struct Section {
    /// Of the array or the field; empty for the buffer itself.
    pub path: String,
    /// The scalars and vectors of one row, by their paths within it.
    pub columns: Vec<Field>,
    /// `None` for what is no array, and so has one row.
    pub length: Option<usize>,
    offset: usize,
    stride: usize,
}

#[derive(Debug)]
pub struct Table {
    pub sections: Vec<Section>,
    bytes: Vec<u8>,
}

impl Table {
    /// Of the frame that was rendered last, after a pass or else at its end. A buffer that no shader
    /// gives a type is a list of `u32`.
    pub fn read(
        renderer: &mut Renderer,
        prepared: &Arc<Prepared>,
        state: &FrameState,
        buffer: usize,
        after: Option<usize>,
    ) -> Result<Self, Diagnostic> {
        let plan = &prepared.plan;
        renderer.render_through(prepared, state, buffer, after.unwrap_or(plan.passes.len()))?;
        let words =
            Shape::Array { element: Box::new(Shape::Scalar(Scalar::U32)), length: 0, stride: 4 };
        let mut table = Self { sections: Vec::new(), bytes: renderer.bytes(buffer.into())? };
        table.add(String::new(), plan.contents(buffer).unwrap_or(&words), 0);
        Ok(table)
    }

    fn add(&mut self, path: String, shape: &Shape, offset: usize) {
        let (row, length, stride) = match shape {
            Shape::Struct { fields, .. } => {
                return fields.iter().for_each(|it| {
                    self.add(shape.path_to(&path, it), &it.shape, offset + it.offset)
                });
            }
            Shape::Array { element, length: 0, stride } => {
                (&**element, Some(self.bytes.len().saturating_sub(offset) / stride), *stride)
            }
            Shape::Array { element, length, stride } => (&**element, Some(*length), *stride),
            _ => (shape, None, 0),
        };
        let mut columns = Vec::new();
        add_columns(&mut columns, String::new(), row, 0);
        self.sections.push(Section {
            path: path.trim_start_matches('.').to_owned(),
            columns,
            length,
            offset,
            stride,
        });
    }

    /// The numbers in each column of one row.
    pub fn row<'a>(
        &'a self,
        section: &'a Section,
        row: usize,
    ) -> impl Iterator<Item = (&'a Field, Vec<f64>)> {
        let start = section.offset + row * section.stride;
        let bytes =
            move |column: &Field| self.bytes.get(start + column.offset..).unwrap_or_default();
        section.columns.iter().map(move |column| (column, column.shape.read_bytes(bytes(column))))
    }
}

impl Section {
    pub fn rows(&self) -> usize {
        self.length.unwrap_or(1)
    }

    /// Whether its columns have names.
    pub fn has_heading(&self) -> bool {
        self.columns.iter().any(|column| !column.name.is_empty())
    }

    /// What a row is called: `particles[3]`.
    pub fn name(&self, row: usize) -> String {
        self.length.map_or(self.path.clone(), |_| format!("{}[{row}]", self.path))
    }
}

fn add_columns(columns: &mut Vec<Field>, name: String, shape: &Shape, offset: usize) {
    match shape {
        _ if columns.len() >= MAX_COLUMNS => {}
        Shape::Scalar(_) | Shape::Vector(..) => columns.push(Field {
            name: name.trim_start_matches('.').to_owned(),
            offset,
            shape: shape.clone(),
        }),
        _ => {
            for part in shape.first_parts(MAX_COLUMNS) {
                add_columns(
                    columns,
                    shape.path_to(&name, &part),
                    &part.shape,
                    offset + part.offset,
                );
            }
        }
    }
}
