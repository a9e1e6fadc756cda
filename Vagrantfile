# A Mesos cluster for the demo. docs/vagrant.md describes it and its variables.
require "ipaddr"

setting = ->(name, default = nil) { ENV[name].to_s.empty? ? default : ENV[name] }

number = lambda do |name, default, range|
  text = setting.call(name, default.to_s)
  next text.to_i if text.match?(/\A\d+\z/) && range.cover?(text.to_i)

  abort "#{name} must be a whole number from #{range.min} to #{range.max}, not #{text.inspect}."
end

# Without the variable, `vagrant halt` and `vagrant destroy` must still see the agents that exist.
state = File.expand_path(setting.call("VAGRANT_DOTFILE_PATH", ".vagrant"), __dir__)
existing = Dir.glob("machines/agent*/*/id", base: state).map { |path| path[/\d+/].to_i }

# Addresses end below .100, where VirtualBox's DHCP server sits.
agents = number.call("RENDLER_AGENTS", existing.max || 0, 0..89)
cpus = number.call("RENDLER_CPUS", 2, 2..64)
memory = number.call("RENDLER_MEMORY", 5120, 3072..1_048_576)
# The rest is for the system, Mesos and the scheduler.
resources = "cpus:#{cpus};mem:#{memory - 1024}"

network = setting.call("RENDLER_NETWORK", "192.168.56")
master = "#{network}.10"
is_private = begin
  IPAddr.new(master).then { |address| address.ipv4? && address.private? }
rescue IPAddr::Error
  false
end
unless is_private
  abort "RENDLER_NETWORK must be the first three numbers of a private network, " \
        "such as 192.168.57, not #{network.inspect}."
end

checkout = "/home/vagrant/hostfiles"
package_source = %w[SOURCE PACKAGE KEY_URL FINGERPRINT]
                 .to_h { |part| ["RENDLER_MESOS_#{part}", setting.call("RENDLER_MESOS_#{part}")] }
                 .compact

Vagrant.configure("2") do |config|
  # Debian's browsers are not snaps, and this box has the guest additions for a two-way folder.
  config.vm.box = setting.call("RENDLER_BOX", "bento/debian-12")
  config.vm.box_url = ENV["RENDLER_BOX_URL"] if setting.call("RENDLER_BOX_URL")
  config.vm.box_check_update = false

  config.vm.synced_folder ".", "/vagrant", disabled: true
  config.vm.synced_folder ".", checkout

  config.vm.provider "virtualbox" do |virtualbox|
    virtualbox.cpus = cpus
    virtualbox.memory = memory
  end

  (0..agents).each do |index|
    name = index.zero? ? "master" : "agent#{index}"
    address = "#{network}.#{10 + index}"

    config.vm.define name, primary: index.zero? do |node|
      node.vm.hostname = name
      # No port is forwarded: that would need Mesos to listen on the NAT interface too.
      node.vm.network "private_network", ip: address

      node.vm.provision "mesos", type: "shell", env: package_source,
                                 inline: "sh #{checkout}/vagrant/install-mesos.sh"
      node.vm.provision "rendler", type: "shell",
                                   inline: "sh #{checkout}/vagrant/install-rendler.sh vagrant"
      # On every boot, because the address and the size may have changed.
      node.vm.provision "start", type: "shell", run: "always",
                                 env: { "RENDLER_RESOURCES" => resources },
                                 inline: "sh #{checkout}/vagrant/start-mesos.sh #{address} #{master}"

      if index.zero?
        node.vm.post_up_message = <<~TEXT
          Mesos is at http://#{master}:5050. To run the demo:
            vagrant ssh -c 'cd hostfiles && rendler demo --master #{master}:5050 && bin/make-pdf'
        TEXT
      end
    end
  end
end
