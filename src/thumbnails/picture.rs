//! From a stranger's image file to a small JPEG of our own making.

use std::io::Cursor;

use anyhow::ensure;
use bytes::Bytes;
use fast_image_resize::images::{Image, ImageRef};
use fast_image_resize::{FilterType, PixelType, ResizeAlg, ResizeOptions, Resizer};
use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ExtendedColorType, ImageDecoder, ImageReader, Limits, RgbaImage};
use tokio::sync::Semaphore;

use super::{Cause, Miss};

const LONGEST_SIDE: u32 = 8192;
/// Anything smaller is a tracking pixel or a spacer.
const SHORTEST_SIDE: u32 = 8;
/// A few bytes can declare this many, so it is checked before anything is decoded.
const LARGEST_DECODED_BYTES: u64 = 4 * LONGEST_SIDE as u64 * LONGEST_SIDE as u64;
/// A longer side is first brought down to this, so that the largest images are never held twice.
const WORKING_SIDE: u32 = 4096;
/// The picture fits inside this and keeps its shape: a card crops a photograph, but not a logo.
const CARD_SIZE: (u32, u32) = (600, 450);
const JPEG_QUALITY: u8 = 75;

/// One at a time bounds the memory, and leaves cores for serving pages.
static DECODING: Semaphore = Semaphore::const_new(1);

/// Only pixels survive from the original: no metadata, no animation, and none of its bytes.
#[derive(Clone, Debug)]
pub struct Picture {
    pub jpeg: Bytes,
}

impl Picture {
    /// Takes JPEG, PNG, WebP or GIF, known by its content.
    pub async fn from_file(file: Vec<u8>) -> Result<Self, Miss> {
        let turn = DECODING.acquire().await;
        let work = tokio::task::spawn_blocking(move || {
            let _turn = turn;
            encode(&decode(&file)?)
        });
        // A decoder that panics has met an unusable image too.
        match work.await.map_err(anyhow::Error::from).flatten() {
            Ok(jpeg) => Ok(Self { jpeg: jpeg.into() }),
            Err(error) => Err(Miss::new(Cause::UnusableImage, error)),
        }
    }
}

fn decode(file: &[u8]) -> anyhow::Result<RgbaImage> {
    let mut limits = Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(LONGEST_SIDE), Some(LONGEST_SIDE));
    limits.max_alloc = Some(LARGEST_DECODED_BYTES);
    let mut reader = ImageReader::new(Cursor::new(file)).with_guessed_format()?;
    reader.limits(limits);
    let mut decoder = reader.into_decoder()?;
    let (width, height) = decoder.dimensions();
    ensure!(width.min(height) >= SHORTEST_SIDE, "the image is only {width} by {height} pixels");
    ensure!(decoder.total_bytes() <= LARGEST_DECODED_BYTES, "the image is too large to decode");
    let orientation = decoder.orientation()?;
    let mut image = DynamicImage::from_decoder(decoder)?;
    if width.max(height) > WORKING_SIDE {
        image = image.thumbnail(WORKING_SIDE / 2, WORKING_SIDE / 2);
    }
    image.apply_orientation(orientation);
    Ok(image.into_rgba8())
}

fn encode(image: &RgbaImage) -> anyhow::Result<Vec<u8>> {
    let (width, height) = fitted(image.width(), image.height());
    let source = ImageRef::new(image.width(), image.height(), image.as_raw(), PixelType::U8x4)?;
    let mut small = Image::new(width, height, PixelType::U8x4);
    let options = ResizeOptions::new().resize_alg(ResizeAlg::Convolution(FilterType::CatmullRom));
    Resizer::new().resize(&source, &mut small, &options)?;
    let pixels: Vec<u8> = small.buffer().as_chunks().0.iter().flat_map(on_white).collect();
    let mut jpeg = Vec::new();
    JpegEncoder::new_with_quality(&mut jpeg, JPEG_QUALITY).encode(
        &pixels,
        width,
        height,
        ExtendedColorType::Rgb8,
    )?;
    Ok(jpeg)
}

/// Never larger than it was.
fn fitted(width: u32, height: u32) -> (u32, u32) {
    let scale =
        (f64::from(CARD_SIZE.0) / f64::from(width)).min(f64::from(CARD_SIZE.1) / f64::from(height)).min(1.0);
    let scaled = |side| ((f64::from(side) * scale).round() as u32).max(1);
    (scaled(width), scaled(height))
}

fn on_white(&[red, green, blue, alpha]: &[u8; 4]) -> [u8; 3] {
    [red, green, blue].map(|colour| 255 - (u16::from(255 - colour) * u16::from(alpha) / 255) as u8)
}
