fn main() {
    println!("building from [1, 1] never returns in a release build");
    let _ = xorf::Xor8::from(vec![1, 1]);
}
