//! The file format that the chips' boot loaders take by drag and drop.

/// Where flash begins in the chip's memory.
pub const FLASH_START: u32 = 0x1000_0000;

const PAGE: usize = 256;
const BLOCK: usize = 512;
const MAGIC: [u32; 3] = [0x0a32_4655, 0x9e5d_5157, 0x0ab1_6f30];
const HAS_FAMILY: u32 = 0x2000;
pub const RP2040_FAMILY: u32 = 0xe48b_ff56;
pub const RP2350_ARM_FAMILY: u32 = 0xe48b_ff59;

/// The UF2 that writes `flash` from its start. It has no holes, which the boot ROM mishandles.
pub fn encode(flash: &[u8], family: u32) -> Vec<u8> {
    let pages = flash.len().div_ceil(PAGE) as u32;
    let mut file = Vec::new();
    for (index, page) in (0..).zip(flash.chunks(PAGE)) {
        let address = FLASH_START + index * PAGE as u32;
        let header = [MAGIC[0], MAGIC[1], HAS_FAMILY, address, PAGE as u32, index, pages, family];
        let end = file.len() + BLOCK;
        file.extend(header.into_iter().flat_map(u32::to_le_bytes));
        file.extend(page);
        file.resize(end - 4, 0);
        file.extend(MAGIC[2].to_le_bytes());
    }
    file
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_last_part_page_gets_a_whole_block() {
        let file = encode(&[7; 257], RP2040_FAMILY);
        assert_eq!(file.len(), 1024);
        let last = &file[512..];
        let header =
            b"UF2\nWQ]\x9e\0\x20\0\0\0\x01\0\x10\0\x01\0\0\x01\0\0\0\x02\0\0\0V\xff\x8b\xe4";
        assert_eq!(&last[..32], header);
        assert_eq!((&last[32..34], &last[508..]), (&[7, 0][..], &b"0o\xb1\n"[..]));
    }
}
