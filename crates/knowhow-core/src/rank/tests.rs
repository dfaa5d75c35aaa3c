use super::*;

#[test]
fn a_clear_match_is_found_after_a_snapshot() {
    let mut index = Index::default();
    let pool = [("pdf-forms", "Fill in PDF forms."), ("release", "Publish a release to GitHub.")].map(
        |(name, description)| Candidate {
            document: index.insert(Document { name, description, body: None }),
            favoured: false,
        },
    );
    let mut bytes = vec![7];
    index.write(&mut bytes);
    let ranking = Index::from_bytes(bytes, 1).unwrap().search("publish the github release", &pool);
    assert_eq!((ranking.matches[0].position, ranking.clear), (1, 1));
}
