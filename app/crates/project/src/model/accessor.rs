//! Reads glTF accessors of any component type, checking every range.

use std::sync::Arc;

use gltf::accessor::sparse::IndexType;
use gltf::accessor::{Accessor, DataType};
use gltf::buffer::View;

/// The contents of a file's buffers.
pub struct Buffers(pub Vec<Arc<[u8]>>);

impl Buffers {
    pub fn view(&self, view: &View) -> Result<&[u8], String> {
        let bytes = self.0[view.buffer().index()]
            .get(view.offset()..)
            .and_then(|rest| rest.get(..view.length()));
        bytes.ok_or_else(|| format!("buffer view {} lies outside its buffer", view.index()))
    }

    /// Every component of every element, in order, with normalized integers made fractions.
    pub fn numbers(&self, accessor: &Accessor) -> Result<Vec<f64>, String> {
        super::check_size(accessor.count() / 6)?;
        let (ty, width) = (accessor.data_type(), accessor.dimensions().multiplicity());
        let outside = || format!("accessor {} lies outside its buffer view", accessor.index());
        let read = |view: &View, offset: usize, count: usize, ty: DataType, width: usize| {
            let bytes = self.view(view)?.get(offset..).ok_or_else(outside)?;
            let stride = view.stride().unwrap_or(width * ty.size());
            if count > 0
                && (count - 1).saturating_mul(stride).saturating_add(width * ty.size())
                    > bytes.len()
            {
                return Err(outside());
            }
            Ok((0..count * width)
                .map(|i| component(ty, &bytes[i / width * stride + i % width * ty.size()..]))
                .collect::<Vec<_>>())
        };
        let mut numbers = match accessor.view() {
            Some(view) => read(&view, accessor.offset(), accessor.count(), ty, width)?,
            None => vec![0.0; accessor.count() * width],
        };
        if let Some(sparse) = accessor.sparse() {
            let (indices, values) = (sparse.indices(), sparse.values());
            let index_type = match indices.index_type() {
                IndexType::U8 => DataType::U8,
                IndexType::U16 => DataType::U16,
                IndexType::U32 => DataType::U32,
            };
            let places = read(&indices.view(), indices.offset(), sparse.count(), index_type, 1)?;
            let values = read(&values.view(), values.offset(), sparse.count(), ty, width)?;
            for (place, value) in places.into_iter().zip(values.chunks(width)) {
                numbers
                    .get_mut(place as usize * width..(place as usize + 1) * width)
                    .ok_or_else(outside)?
                    .copy_from_slice(value);
            }
        }
        let one = match ty {
            DataType::I8 => 127.0,
            DataType::U8 => 255.0,
            DataType::I16 => 32767.0,
            DataType::U16 => 65535.0,
            DataType::U32 | DataType::F32 => return Ok(numbers),
        };
        if accessor.normalized() {
            numbers.iter_mut().for_each(|number| *number = (*number / one).max(-1.0));
        }
        Ok(numbers)
    }

    /// Elements of `N` floats. Components that the accessor lacks are 1.
    pub fn floats<const N: usize>(&self, accessor: &Accessor) -> Result<Vec<[f32; N]>, String> {
        let element = |numbers: &[f64]| {
            std::array::from_fn(|i| numbers.get(i).map_or(1.0, |&number| number as f32))
        };
        Ok(self
            .numbers(accessor)?
            .chunks(accessor.dimensions().multiplicity())
            .map(element)
            .collect())
    }
}

fn component(ty: DataType, bytes: &[u8]) -> f64 {
    match ty {
        DataType::I8 => (bytes[0] as i8).into(),
        DataType::U8 => bytes[0].into(),
        DataType::I16 => i16::from_le_bytes([bytes[0], bytes[1]]).into(),
        DataType::U16 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
        DataType::U32 => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
        DataType::F32 => f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
    }
}
