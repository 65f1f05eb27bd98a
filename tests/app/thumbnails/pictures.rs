//! From a stranger's file to our JPEG.

use std::io::Cursor;

use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ExtendedColorType, ImageEncoder, ImageFormat, RgbImage, Rgba, RgbaImage};
use kawaraban::thumbnails::{Cause, Picture};

use super::scene::{RED, png};

async fn converted(file: Vec<u8>) -> RgbImage {
    let jpeg = Picture::from_file(file).await.unwrap().jpeg;
    image::load_from_memory_with_format(&jpeg, ImageFormat::Jpeg).unwrap().into_rgb8()
}

fn is_near(image: &RgbImage, x: u32, colour: [u8; 3]) -> bool {
    image.get_pixel(x, 4).0.iter().zip(colour).all(|(got, expected)| got.abs_diff(expected) < 8)
}

#[tokio::test]
async fn pictures_shrink_to_a_card_keep_their_shape_and_never_grow() {
    for (original, expected) in
        [((1200, 40), (600, 20)), ((40, 900), (20, 450)), ((64, 32), (64, 32)), ((8192, 8), (600, 1))]
    {
        assert_eq!(converted(png(original.0, original.1, RED)).await.dimensions(), expected);
    }
}

#[tokio::test]
async fn every_format_is_read_and_transparency_becomes_white() {
    let half_red =
        RgbaImage::from_fn(64, 16, |x, _| if x < 32 { Rgba([200, 30, 30, 255]) } else { Rgba([0; 4]) });
    for format in [ImageFormat::Png, ImageFormat::WebP, ImageFormat::Gif] {
        let mut file = Cursor::new(Vec::new());
        DynamicImage::from(half_red.clone()).write_to(&mut file, format).unwrap();
        let picture = converted(file.into_inner()).await;
        assert!(is_near(&picture, 4, RED) && is_near(&picture, 60, [255; 3]), "{format:?}");
    }
}

#[tokio::test]
async fn a_photograph_is_turned_upright_and_loses_its_metadata() {
    let turned_right = b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0taken at home";
    let mut file = Vec::new();
    let mut encoder = JpegEncoder::new(&mut file);
    encoder.set_exif_metadata(turned_right.to_vec()).unwrap();
    encoder.write_image(&[128; 32 * 16], 32, 16, ExtendedColorType::L8).unwrap();
    let tells = |file: &[u8]| memchr::memmem::find(file, b"taken at home").is_some();
    assert!(tells(&file) && !tells(&Picture::from_file(file.clone()).await.unwrap().jpeg));
    assert_eq!(converted(file).await.dimensions(), (16, 32));
}

#[tokio::test]
async fn what_is_not_a_usable_picture_is_rejected() {
    let declares_65535_squared =
        b"GIF89a\xff\xff\xff\xff\0\0\0,\0\0\0\0\xff\xff\xff\xff\0\x02\x02D\x01\0;".to_vec();
    let svg = b"<svg xmlns='http://www.w3.org/2000/svg'/>".to_vec();
    for file in [Vec::new(), svg, png(1, 1, RED), png(8193, 8, RED), declares_65535_squared] {
        assert_eq!(Picture::from_file(file).await.unwrap_err().cause, Cause::UnusableImage);
    }
}
